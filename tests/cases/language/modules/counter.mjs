export { early } from "./cycle.mjs";
export let count = 0;
export function increment() { count++; }
export function hoisted() { return "hoisted"; }
export default function () {}
