import { count, hoisted } from "./counter.mjs";

export let early = hoisted();
try { count; } catch (error) { early += " " + error.name; }
