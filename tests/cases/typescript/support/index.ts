export { origin, Point, description, type Id, Kind } from "./shapes.js";
export type * from "./noisy.js";
interface Local {}
const value = 1;
export { Local, value };
