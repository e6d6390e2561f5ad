import { Noisy } from "./support/noisy.js";
import type Options from "./support/shapes.js";
import * as index from "./support/index.js";
import { type Id, Kind, Point, origin } from "./support/index.js";
import twice from "./support/legacy.cjs";

declare const absent: number;
declare global { interface Array<T> { unused?: T } }
const show = (...values: unknown[]): void => console.log(values.map((value) => JSON.stringify(value)).join(" "));
let unused: Noisy | Options | undefined, later!: Id;
show(Object.keys(index), index.description, Kind.Square, origin satisfies Point, twice(2), twice.four, typeof absent);

// Enums
enum Color { Red, Green = 5, Blue, "dark-blue" = Blue * 2, Negative = -1, Mask = ~Green & 0xff }
enum Color { Merged = Red + 100 }
enum Text { A = "a", B = `b`, AB = A + B }
enum Computed { Length = "abc".length, Half = Length / 2, Fixed = 8, Next, Other = Color.Blue }
show(Color, Text, Computed, Early.Value, (() => { enum Inner { X = 3 } return Inner; })());
const enum Early { Value = 7 }

// Namespaces
namespace Counter {
  export let count = 0, { step } = { step: 2 };
  const hidden = 10;
  export function increment() { count += step; return { count, hidden }; }
  export namespace Deep.Er { export const get = () => count; export enum Flag { On = 1 } }
  export interface OnlyType {}
}
namespace Counter {
  export const again = (count = 0) => [increment().count, count, Deep.Er.get()];
  export namespace Deep { export class Box {} }
}
namespace Types { export type T = 1; }
import Er = Counter.Deep.Er;
import T = Types.T;
Counter.count = 5;
show(Counter.again(), Object.keys(Counter), Object.keys(Counter.Deep), Er.Flag[1], 1 as T);

// Classes
interface Named { name: string }
abstract class Base<in out T extends object = {}> implements Named {
  static readonly created: string[] = [];
  abstract readonly kind: string;
  declare erased: number;
  optional?: T;
  [key: string]: unknown;
  protected constructor(public name: string, private readonly size = 2) { Base.created.push(name); }
  abstract area(): number;
  scale(by: number): number;
  scale(by: string): string;
  scale<U>(by: any, _?: U): any { return by * this.size; }
  is(): this is Square { return this instanceof Square; }
}
class Square extends Base<Point> {
  readonly kind = "square";
  readonly = 1; static = 2; declare = 3;
  constructor(public side: number) { super("s"); show(this.side); }
  override area() { return this.side ** 2; }
}
const square = new Square(3);
show(square, Object.keys(square), square.scale("2"), square.area(), square.is());
namespace Square { export const unit = new Square(1); }

// Expressions
function id<const T>(this: void, value: T): T;
function id(value: any) { return value; }
const pair = <A, B = A>(a: A, b?: B): [a: A, b?: B] => [a, b], instantiated = id<number>;
const a = 1, b = 2, c = 3, type = 4, namespace = 5, as = 6;
const f = (...values: any[]) => values, maybe = undefined as { f?<T>(): T; list: number[] } | undefined;
show(pair<number, string>(1, "b"), instantiated(1), f(a < b, c > a), f(a < (b + 1), c > (a)), id<Array<Array<1>>>([[1]]));
show(<number>(<unknown>"1") + 1, a as number + 1, maybe?.list![0], maybe?.f?.<1>(), type + namespace + as, a! / b! / c);
const choose = (flag: boolean): any[] => [flag ? (a) : (b: number) => b, flag ? (a): any => a : b, flag ? (b) : c => c];
show(choose(true).map((each) => typeof each), choose(false).map((each) => typeof each));
const matcher = (text = ")", { open = `(${text}` }: { open?: string } = {}): `(${string}` => open as never;
(later as number) = 8;
for (const item of [later] as const) try { throw item; } catch (error: unknown) { show(error, matcher()); }
(async <T,>(value: T): Promise<T> => value)("done").then(show);
