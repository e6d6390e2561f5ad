const defaultHook = Error.prepareStackTrace;
console.log(`${Error.stackTraceLimit} ${Object.keys(Error)}`);
Error.stackTraceLimit = 0;
console.log(`${Error.stackTraceLimit} ${new RangeError("no frames").stack} ${defaultHook(new Error("a"), ["frame"])}`);

// The hook runs when a stack is first read, but not for a stack that it reads itself.
Error.prepareStackTrace = (error, frames) => [error.message, frames.length, new Error("inner").stack];
const holder = { message: "captured" };
Error.captureStackTrace(holder);
const late = new Error("late");
console.log(`${new Error("hooked").stack} ${holder.stack} ${holder.stack === holder.stack}`);
Error.prepareStackTrace = defaultHook;
console.log(late.stack);

Error.stackTraceLimit = undefined;
console.log(`${new Error("none").stack}`);
