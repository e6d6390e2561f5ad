// The Error types, their subclasses, and the errors that the language itself throws.
const header = (e) => e.stack.split("\n")[0];
for (const Type of [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]) {
  const e = Type(12, { cause: undefined });
  console.log(String(e), header(e), e instanceof Type, e instanceof Error, "cause" in e, Object.keys(e).length, Type.length);
}
const bare = new Error(undefined, {});
console.log(String(bare), Object.hasOwn(bare, "message"), "cause" in bare, JSON.stringify(bare));
bare.message = "late";
bare.stack = "mine";
console.log(JSON.stringify(bare), bare.stack, Error.prototype.stack);
const aggregate = new AggregateError(new Set([1, 2]), "many", { cause: "why" });
console.log(String(aggregate), aggregate.errors.join(), aggregate.cause);

class ParseError extends SyntaxError {
  constructor(line) {
    super("line " + line);
    this.name = "ParseError";
    Error.captureStackTrace(this, ParseError);
  }
}
const parse = new ParseError(3);
console.log(header(parse), Object.keys(parse).join(), Error.isError(parse), parse instanceof SyntaxError);

function Legacy(message) {
  Error.call(this, message);
  this.message = message;
  Error.captureStackTrace(this);
}
Legacy.prototype = Object.create(Error.prototype);
const legacy = new Legacy("old");
console.log(header(legacy), Error.isError(legacy), Object.prototype.toString.call(legacy));
console.log([{}, { name: "", message: "m" }, { name: 1 }].map((e) => Error.prototype.toString.call(e)).join());

for (const fail of [() => null.x, () => new Array(-1), () => { early; let early; }, () => decodeURI("%")]) {
  try {
    fail();
  } catch (e) {
    console.log(e.constructor.name, Error.isError(e), e.message.length > 0);
  }
}
for (const nothing of [null, undefined]) {
  for (const use of [() => nothing.x, () => (nothing.y = 1)]) {
    try {
      use();
    } catch (e) {
      console.log(e.message);
    }
  }
}
