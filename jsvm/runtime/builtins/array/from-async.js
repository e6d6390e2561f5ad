// `Array.fromAsync`.

import { NULLISH, call, isConstructor, isKind } from "jsvm:intrinsics";
import { toObject } from "../../operators.js";
import { AsyncFromSyncIterator, openIterator } from "../generator/async-iteration.js";
import { requireFunction } from "../object/function.js";
import { Symbol } from "../object/symbol.js";
import { getLength } from "./lists.js";

/** @inline */
export async function collectAsync(constructor, source, mapper, thisValue) {
  if (mapper !== undefined) requireFunction(mapper);
  const asyncMethod = source[Symbol.asyncIterator];
  const method = isKind(asyncMethod, NULLISH) ? source[Symbol.iterator] : asyncMethod;
  const isCustom = constructor !== Array && isConstructor(constructor);
  let result;
  let count = 0;
  if (isKind(method, NULLISH)) {
    const list = toObject(source);
    const length = getLength(list);
    result = isCustom ? new constructor(length) : new Array(length);
    for (; count < length; count++) {
      const value = await list[count];
      addElement(result, count, mapper === undefined ? value : await call(mapper, thisValue, value, count), isCustom);
    }
  } else {
    requireFunction(method);
    result = isCustom ? new constructor() : [];
    const opened = openIterator(source, method);
    const iterator = isKind(asyncMethod, NULLISH) ? new AsyncFromSyncIterator(opened) : opened;
    for await (const value of { [Symbol.asyncIterator]: () => iterator }) {
      addElement(result, count, mapper === undefined ? value : await call(mapper, thisValue, value, count), isCustom);
      count++;
    }
  }
  result.length = count;
  return result;
}

function addElement(result, index, value, isCustom) {
  if (isCustom) Object.defineProperty(result, index, { value, writable: true, enumerable: true, configurable: true });
  else result[index] = value;
}
