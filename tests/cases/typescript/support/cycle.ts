import { Kind } from "./shapes.js";
const names = { [Kind.Circle]: "circle", [Kind.Square]: "square" };
export const describe = (): string => JSON.stringify(names);
