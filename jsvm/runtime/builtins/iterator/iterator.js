// Iterator, whose prototype every built-in iterator inherits, and its helpers.
//
// A lazy helper is a closure that returns its next value, or calls `finishHelper` when there is none.

import {
  DATA_FLAGS, OBJECT, WRITABLE, append, call, define, inherits, isKind, math, newObject, privateName, rangeError,
  toNumber, typeError,
} from "jsvm:intrinsics";
import { arrayValues } from "../array/array-iterator.js";
import { requireFunction } from "../object/function.js";
import { closeIterator, closeIteratorAfterError } from "../../operators.js";
import { Symbol } from "../object/symbol.js";

/** The cursor of a helper's source. */
const SOURCE = privateName("source");
/** For `flatMap`: the cursor of the iterator being flattened, or undefined. */
const INNER = privateName("inner");
const STEP = privateName("step");
const STATE = privateName("state");

const SUSPENDED = 0;
const RUNNING = 1;
const FINISHED = 2;

function requireIterator(value) {
  if (!isKind(value, OBJECT)) throw typeError("An iterator must be an object");
  return value;
}

function requireResult(value) {
  if (!isKind(value, OBJECT)) throw typeError("Iterator result is not an object");
  return value;
}

/** An iterator record: the iterator, its `next` method (read once) and its latest result. @inline */
export function openCursor(iterator) {
  return { iterator: requireIterator(iterator), next: iterator.next, result: undefined, index: -1 };
}

/** Calls `next`. Returns false if the iterator is done; otherwise the value is `cursor.result.value`. */
export function moveCursor(cursor) {
  const result = requireResult(call(cursor.next, cursor.iterator));
  cursor.result = result;
  cursor.index++;
  return !result.done;
}

/** Closes `iterator` and returns `error`, which takes precedence over an exception from closing. */
function closeAfterError(iterator, error) {
  closeIteratorAfterError(iterator);
  return error;
}

/** @inline */
function openWithCallback(iterator, callback) {
  requireIterator(iterator);
  try {
    requireFunction(callback);
  } catch (error) {
    throw closeAfterError(iterator, error);
  }
  return openCursor(iterator);
}

function invokeCallback(cursor, callback, value) {
  try {
    return callback(value, cursor.index);
  } catch (error) {
    throw closeAfterError(cursor.iterator, error);
  }
}

function toCount(iterator, limit) {
  requireIterator(iterator);
  try {
    const count = math("trunc", toNumber(limit));
    if (!(count >= 0)) throw rangeError("The count must be positive");
    return count;
  } catch (error) {
    throw closeAfterError(iterator, error);
  }
}

/** The iterator of an iterable `value`; any other `value` is assumed to be an iterator. */
function getFlattenableIterator(value) {
  const method = value[Symbol.iterator];
  return method === undefined || method === null ? value : call(method, value);
}

/** Finds the first value for which the truthiness of `callback` is `expected`, and stores it in `found.value`. */
function searchValues(cursor, callback, expected, found) {
  while (moveCursor(cursor)) {
    found.value = cursor.result.value;
    if (!!invokeCallback(cursor, callback, found.value) !== expected) continue;
    closeIterator(cursor.iterator);
    return true;
  }
  return false;
}

/** @inline */
function newHelper(source, step) {
  const helper = newObject(helperPrototype);
  define(helper, SOURCE, source, 0);
  define(helper, STEP, step, 0);
  define(helper, INNER, undefined, WRITABLE);
  define(helper, STATE, SUSPENDED, WRITABLE);
  return helper;
}

/** Marks `helper` as running. Returns false if it has finished. */
function resumeHelper(helper) {
  if (helper[STATE] === RUNNING) throw typeError("Generator is already running");
  if (helper[STATE] === FINISHED) return false;
  helper[STATE] = RUNNING;
  return true;
}

function finishHelper(helper) {
  helper[STATE] = FINISHED;
}

function closeHelper(helper) {
  const iterator = helper[SOURCE].iterator;
  try {
    if (helper[INNER] !== undefined) closeIterator(helper[INNER].iterator);
  } catch (error) {
    throw closeAfterError(iterator, error);
  }
  closeIterator(iterator);
}

/** `callback` maps each value of `source` to an iterator, or with `acceptsIterables` to an iterable too. */
function stepFlattened(helper, source, callback, acceptsIterables) {
  while (true) {
    try {
      const inner = helper[INNER];
      if (inner !== undefined && moveCursor(inner)) return inner.result.value;
    } catch (error) {
      throw closeAfterError(source.iterator, error);
    }
    if (!moveCursor(source)) return finishHelper(helper);
    const mapped = invokeCallback(source, callback, source.result.value);
    try {
      helper[INNER] = openCursor(acceptsIterables ? getFlattenableIterator(requireIterator(mapped)) : mapped);
    } catch (error) {
      throw closeAfterError(source.iterator, error);
    }
  }
}

export class Iterator {
  constructor() {
    if (new.target === Iterator) throw typeError("Abstract class Iterator not directly constructable");
    return this;
  }

  /** @inline */
  static from(value) {
    const source = openCursor(getFlattenableIterator(typeof value === "string" ? value : requireIterator(value)));
    if (inherits(source.iterator, Iterator.prototype)) return source.iterator;
    const wrapper = newObject(wrapperPrototype);
    define(wrapper, SOURCE, source, 0);
    return wrapper;
  }

  /** @inline */
  static concat(...iterables) {
    const openers = [];
    for (const iterable of iterables) {
      const method = requireIterator(iterable)[Symbol.iterator];
      if (typeof method !== "function") throw typeError("The value given is not iterable");
      append(openers, () => call(method, iterable));
    }
    const source = openCursor(call(arrayValues, openers));
    return newHelper(source, (helper) => stepFlattened(helper, source, (open) => open(), false));
  }

  /** @inline @length 1 */
  reduce(callback, initial) {
    const cursor = openWithCallback(this, callback);
    let accumulator;
    if (arguments.length > 1) accumulator = initial;
    else if (moveCursor(cursor)) accumulator = cursor.result.value;
    else throw typeError("Reduce of a done iterator with no initial value");
    while (moveCursor(cursor)) {
      const value = cursor.result.value;
      try {
        accumulator = callback(accumulator, value, cursor.index);
      } catch (error) {
        throw closeAfterError(this, error);
      }
    }
    return accumulator;
  }

  /** @inline */
  toArray() {
    const cursor = openCursor(this);
    const values = [];
    while (moveCursor(cursor)) append(values, cursor.result.value);
    return values;
  }

  /** @inline */
  forEach(callback) {
    const cursor = openWithCallback(this, callback);
    while (moveCursor(cursor)) invokeCallback(cursor, callback, cursor.result.value);
  }

  /** @inline */
  some(callback) {
    return searchValues(openWithCallback(this, callback), callback, true, { value: undefined });
  }

  /** @inline */
  every(callback) {
    return !searchValues(openWithCallback(this, callback), callback, false, { value: undefined });
  }

  /** @inline */
  find(callback) {
    const found = { value: undefined };
    return searchValues(openWithCallback(this, callback), callback, true, found) ? found.value : undefined;
  }

  /** @inline */
  map(callback) {
    const source = openWithCallback(this, callback);
    return newHelper(source, (helper) =>
      moveCursor(source) ? invokeCallback(source, callback, source.result.value) : finishHelper(helper),
    );
  }

  /** @inline */
  filter(callback) {
    const source = openWithCallback(this, callback);
    return newHelper(source, (helper) => {
      while (moveCursor(source)) {
        const value = source.result.value;
        if (invokeCallback(source, callback, value)) return value;
      }
      return finishHelper(helper);
    });
  }

  /** @inline */
  take(limit) {
    const count = toCount(this, limit);
    const source = openCursor(this);
    return newHelper(source, (helper) => {
      if (source.index + 1 >= count) closeIterator(source.iterator);
      else if (moveCursor(source)) return source.result.value;
      return finishHelper(helper);
    });
  }

  /** @inline */
  drop(limit) {
    const count = toCount(this, limit);
    const source = openCursor(this);
    return newHelper(source, (helper) => {
      while (moveCursor(source)) if (source.index >= count) return source.result.value;
      return finishHelper(helper);
    });
  }

  /** @inline */
  flatMap(callback) {
    const source = openWithCallback(this, callback);
    return newHelper(source, (helper) => stepFlattened(helper, source, callback, true));
  }

  [Symbol.iterator]() {
    return this;
  }

  [Symbol.dispose]() {
    this.return?.();
  }

  get [Symbol.toStringTag]() {
    return "Iterator";
  }

  set [Symbol.toStringTag](tag) {
    if (!isKind(this, OBJECT) || this === Iterator.prototype) throw typeError("Cannot assign to Symbol.toStringTag");
    define(this, Symbol.toStringTag, tag, DATA_FLAGS);
  }
}

const helperPrototype = {
  __proto__: Iterator.prototype,

  next() {
    let value;
    if (resumeHelper(this)) {
      try {
        const step = this[STEP];
        value = step(this);
      } catch (error) {
        finishHelper(this);
        throw error;
      }
      if (this[STATE] === RUNNING) this[STATE] = SUSPENDED;
    }
    return { value, done: this[STATE] === FINISHED };
  },

  return() {
    if (resumeHelper(this)) {
      try {
        closeHelper(this);
      } finally {
        finishHelper(this);
      }
    }
    return { value: undefined, done: true };
  },

  [Symbol.toStringTag]: "Iterator Helper",
};

const wrapperPrototype = {
  __proto__: Iterator.prototype,

  next() {
    return call(this[SOURCE].next, this[SOURCE].iterator);
  },

  return() {
    const iterator = this[SOURCE].iterator;
    const close = iterator.return;
    return close === undefined || close === null ? { value: undefined, done: true } : call(close, iterator);
  },
};
