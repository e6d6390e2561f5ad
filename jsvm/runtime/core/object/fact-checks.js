// The assertions that JSVM_CHECK_FACTS compiles in; see specialise/fact_checks.py. An ordinary build reaches none.

import { ACCESSOR, NOT_EXTENSIBLE, NUMBER, OBJECT, STRING, SYMBOL, TYPED_ARRAY, UNDEFINED } from "jsvm:intrinsics";
import { Cell } from "../cells.js";
import { abortHostCall } from "../host/boundary.js";
import { boxBoolean, isCellOfKind, isInteger, getValueKind, unboxInteger } from "../values.js";
import { areKeysEqual, isLengthKey, normalizeKey } from "./keys.js";
import { lookup } from "./properties.js";
import { HAS_SPARSE_ELEMENTS, hasInPrototypeChain } from "./shapes.js";

export class ClassFact {
  classId = u32;
  mayBeRestricted = u8;
  mayBeSparse = u8;
}

export class TypeFact {
  kinds = i64;
  /** The kinds for which every value is allowed, whatever `keys` and `classes` list. */
  openKinds = i64;
  isIntegral32 = i64;
  /** The only number allowed, or 0 for any. */
  number = value;
  keyCount = i64;
  keys = ptr;
  classCount = i64;
  classes = ptr;
}

/** @type {(value, TypeFact, string) => void} @cold */
export function checkValue(actual, fact, location) {
  const kind = getValueKind(actual);
  if ((kind & fact.kinds) === 0) abortHostCall("inferred fact violated: the value is of another kind", location);
  if ((kind & fact.openKinds) !== 0) return;
  if ((kind & NUMBER) !== 0) checkNumber(actual, fact, location);
  else if ((kind & (STRING | SYMBOL)) !== 0) checkKey(actual, fact, location);
  else if ((kind & OBJECT) !== 0) checkClass(actual, fact, location);
}

/** @type {(value, TypeFact, string) => void} */
function checkNumber(actual, fact, location) {
  if (fact.number !== 0 && actual !== fact.number) {
    abortHostCall("inferred fact violated: the number differs from the constant", location);
  }
  if (fact.isIntegral32 !== 0 && !(isInteger(actual) && ult(unboxInteger(actual) + (1 << 31), 3 << 31))) {
    abortHostCall("inferred fact violated: the number is not a 32-bit integer", location);
  }
}

/** @type {(value, TypeFact, string) => void} */
function checkKey(actual, fact, location) {
  for (let i = 0; i < fact.keyCount; i++) {
    if (areKeysEqual(load(i64, fact.keys, i), actual)) return;
  }
  abortHostCall("inferred fact violated: the string or symbol is none of the constants", location);
}

/** @type {(Cell, TypeFact, string) => void} */
function checkClass(object, fact, location) {
  const shape = object.shape;
  for (let i = 0; i < fact.classCount; i++) {
    const expected = ClassFact(fact.classes + i * sizeOf(ClassFact));
    if (expected.classId !== shape.classId) continue;
    if (expected.mayBeRestricted === 0) checkExtensible(object, location);
    if (expected.mayBeSparse === 0 && (shape.flags & HAS_SPARSE_ELEMENTS) !== 0) {
      abortHostCall("inferred fact violated: the array has sparse elements", location);
    }
    return;
  }
  abortHostCall("inferred fact violated: the object or function is of another class", location);
}

/** @type {(value, string) => void} @cold */
export function checkExtensible(object, location) {
  if (isCellOfKind(object, OBJECT) && (Cell(object).shape.flags & NOT_EXTENSIBLE) !== 0) {
    abortHostCall("inferred fact violated: the object is frozen, sealed or not extensible", location);
  }
}

/** @type {(value, value, TypeFact, bool, bool, string) => void} @cold */
export function checkLookup(receiver, key, fact, mayMiss, hasGetters, location) {
  // The built-in getter of a typed array's length is not compiled unless something else needs it.
  if (!isCellOfKind(receiver, OBJECT) || (isCellOfKind(receiver, TYPED_ARRAY) && isLengthKey(normalizeKey(key)))) return;
  const found = lookup(receiver, key);
  if (found === hole) {
    if (!mayMiss && (fact.kinds & UNDEFINED) === 0) {
      abortHostCall("inferred fact violated: the property is missing", location);
    }
  } else if (!isCellOfKind(found, ACCESSOR)) {
    checkValue(found, fact, location);
  } else if (!hasGetters) {
    abortHostCall("inferred fact violated: the property is an accessor", location);
  }
}

/** @type {(value, value, TypeFact, string) => void} @cold */
export function checkHas(object, key, fact, location) {
  checkValue(boxBoolean(lookup(object, key) !== hole), fact, location);
}

/** @type {(value, value, TypeFact, string) => void} @cold */
export function checkInherits(object, prototype, fact, location) {
  checkValue(boxBoolean(isCellOfKind(object, OBJECT) && hasInPrototypeChain(object, prototype)), fact, location);
}

/** @type {(ptr, string) => void} @cold */
export function checkRunsOnce(hasRun, location) {
  if (load(i64, hasRun) !== 0) abortHostCall("inferred fact violated: a singleton is allocated again", location);
  store(i64, hasRun, 0, 1);
}

/** @type {(string) => void} @cold */
export function reportReached(location) {
  abortHostCall("inferred fact violated: unreachable code is reached", location);
}
