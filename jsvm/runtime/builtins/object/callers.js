// The running functions, for a sloppy function's `caller`. See lower/functions/callers.py.

/** The innermost call. It stays null in a program in which no function reads its own `caller`. */
let activation = null;

/** Returns the argument for `leaveFunction`. `callee` is null for a function that must not be revealed. @uncloned */
export function enterFunction(callee) {
  const outer = activation;
  activation = { callee, outer };
  return outer;
}

/** @uncloned */
export function leaveFunction(outer) {
  activation = outer;
}

/** The function that made the innermost running call of `callee`, or null. */
export function findCaller(callee) {
  let current = activation;
  while (current !== null && current.callee !== callee) current = current.outer;
  const outer = current === null ? null : current.outer;
  return outer === null ? null : outer.callee;
}
