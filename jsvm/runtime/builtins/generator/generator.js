// Generator objects. The compiler turns a generator's body into a resume function, `(generator, mode, sent) => value`,
// which runs to the next suspension point. `yield*` is driven from here, without resuming the body for each item.

import {
  NULLISH, OBJECT, WRITABLE, call, define, forward, isKind, newObject, privateName, rethrow, typeError,
} from "jsvm:intrinsics";
import { closeIterator, getIterator } from "../../operators.js";
import { Iterator } from "../iterator/iterator.js";
import { Function } from "../object/function.js";
import { Symbol } from "../object/symbol.js";
import { NEXT, RETURN, THROW } from "./resume-modes.js";

const RESUME = privateName("resume");
const STATUS = privateName("status");
/** During `yield*`, the inner iterator and its `next` method; else undefined. */
const DELEGATE = privateName("delegate");

const SUSPENDED = 0;
const RUNNING = 1;
const COMPLETED = 2;

/** @inline */
export function newGenerator(prototype, resume) {
  const generator = newObject(isKind(prototype, OBJECT) ? prototype : Generator.prototype);
  define(generator, RESUME, resume, 0);
  define(generator, STATUS, SUSPENDED, WRITABLE);
  define(generator, DELEGATE, undefined, WRITABLE);
  return generator;
}

/** Called just before a `yield`. A body that returns without this call or the next has completed. @inline */
export function suspendGenerator(generator) {
  generator[STATUS] = SUSPENDED;
}

/** Called just before a `yield*`. @inline */
export function beginDelegation(generator, iterable) {
  const iterator = getIterator(iterable);
  generator[DELEGATE] = { iterator, next: iterator.next };
}

/** @inline */
function resumeGenerator(generator, mode, sent) {
  const status = generator[STATUS];
  let value;
  if (status === SUSPENDED) {
    generator[STATUS] = RUNNING;
    try {
      if (generator[DELEGATE] !== undefined) return runDelegate(generator, mode, sent);
      value = call(generator[RESUME], undefined, generator, mode, sent);
      if (generator[DELEGATE] !== undefined) return runDelegate(generator, NEXT, undefined);
    } finally {
      if (generator[STATUS] === RUNNING) generator[STATUS] = COMPLETED;
    }
  } else if (status === RUNNING) {
    throw typeError("Generator is already running");
  } else if (mode === THROW) {
    rethrow(sent);
  } else if (mode === RETURN) {
    value = sent;
  }
  return { value, done: generator[STATUS] === COMPLETED };
}

/** The delegate's next result, unchanged. Once the delegate is done, the result of resuming the body. */
function runDelegate(generator, mode, sent) {
  while (true) {
    try {
      const { iterator, next } = generator[DELEGATE];
      const method = mode === NEXT ? next : mode === THROW ? iterator.throw : iterator.return;
      if (mode === NEXT || !isKind(method, NULLISH)) {
        const result = call(method, iterator, sent);
        if (!isKind(result, OBJECT)) throw typeError("Iterator result is not an object");
        if (!result.done) {
          generator[STATUS] = SUSPENDED;
          return result;
        }
        sent = result.value;
        if (mode === THROW) mode = NEXT;
      } else if (mode === THROW) {
        closeIterator(iterator);
        throw typeError("The iterator does not provide a 'throw' method");
      }
    } catch (error) {
      mode = THROW;
      sent = error;
    }
    generator[DELEGATE] = undefined;
    const value = call(generator[RESUME], undefined, generator, mode, sent);
    if (generator[DELEGATE] === undefined) return { value, done: generator[STATUS] === RUNNING };
    mode = NEXT;
    sent = undefined;
  }
}

/** Only its prototype is visible to programs. */
export class Generator extends Iterator {
  /** @prototype readonly */
  static ["constructor"] = GeneratorFunction.prototype;

  /** @inline */
  next(value) {
    return resumeGenerator(this, NEXT, value);
  }

  return(value) {
    return resumeGenerator(this, RETURN, value);
  }

  throw(exception) {
    return resumeGenerator(this, THROW, exception);
  }

  /** @prototype readonly */
  static [Symbol.toStringTag] = "Generator";
}

/** @callable @length 1 */
export class GeneratorFunction extends Function {
  constructor() {
    return forward(Function, undefined);
  }

  /** @prototype readonly */
  static ["prototype"] = Generator.prototype;
  /** @prototype readonly */
  static ["constructor"] = GeneratorFunction;
  /** @prototype readonly */
  static [Symbol.toStringTag] = "GeneratorFunction";
}
