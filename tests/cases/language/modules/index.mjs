export * from "./counter.mjs";
export * as counter from "./counter.mjs";
export function whoAmI() { return this; }
