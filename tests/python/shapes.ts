// One export for each construct of a stub, and for each kind of import that a wheel's library has.

export type Unit = "px" | "em";
export interface Tree {
  label: string;
  "data-id"?: number;
  children: Tree[];
}

/** A docstring with "quotes", a \ and a
 * second line. */
export function prune(tree: Tree, unit?: Unit): Tree {
  return { label: tree.label + (unit ?? ""), children: tree.children.slice(0, 1) };
}

export const float = (from: number): number => from / 2;
export const applyTwice = (transform: (text: string) => string, text: string): string => transform(transform(text));
export const callDynamic = (options: any): any => ({ result: options.compute(20) });
export const narrow = (data: Float64Array): Float32Array => new Float32Array(data);
export const makeAdder = (x: number): ((y: number) => number) => (y) => x + y;

export let failureCount: number = 0;
export function fail(message: string): void {
  failureCount++;
  throw new RangeError(message);
}

export class Counter {
  count: number;
  constructor(start: number) {
    this.count = start;
  }
  add(step: number): number {
    return (this.count += step);
  }
  static create(): Counter {
    return new Counter(0);
  }
}
