import { describe } from "./cycle.js";
export interface Point { x: number; y: number }
export type Id = string | number;
export const enum Kind { Circle = 1 << 1, Square }
export const origin: Point = { x: 0, y: 0 };
export const description = describe();
export default interface Options { verbose?: boolean }
