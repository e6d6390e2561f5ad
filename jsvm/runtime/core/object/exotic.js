// Exotic properties, which have no slot: the dense elements and length of arrays and `arguments`, and the numeric keys
// of typed arrays. Keys are normalized. Every exported function but `isExoticKey` and `isObjectOfKind` requires an
// exotic key.

import {
  BIGINT, BIGINT64, BIGINT_ARRAY, CONFIGURABLE, DATA_FLAGS, FALSE_BITS, FLOAT16, FLOAT32, FLOAT64, INT16,
  INT32, INT8, LIST, NAN_BITS, OBJECT, STRING, SYMBOL, TRUE_BITS, TYPED_ARRAY, UINT16, UINT32, UINT8, UINT8_CLAMPED,
  WRITABLE,
} from "jsvm:intrinsics";
import { encodeHalf, readHalfElement } from "../number/half.js";
import { abortHostCall } from "../host/boundary.js";
import { bigIntFromInt64, bigIntFromUint64, truncateBigInt } from "../bigint/bigints.js";
import { ArrayCell, TypedArrayCell } from "../cells.js";
import { defineElement, getDenseElementFlags, readDenseElement, resizeArray, writeDenseElement } from "./elements.js";
import { MAX_ARRAY_LENGTH, isLengthKey, isStringKey } from "./keys.js";
import { numberToString } from "../number/number-format.js";
import { stringToNumber } from "../number/number-parse.js";
import { HAS_FIXED_LENGTH, addShapeFlags, trapIfProtected } from "./shapes.js";
import { charCodeAt, stringsEqual } from "../string/strings.js";
import {
  boxBoolean, boxFloat, boxInteger, getValueKind, isInteger, isNumber, toClamped, toInt32, unboxInteger, unboxNumber,
} from "../values.js";

/** The kinds of object that the program can make. The compiler sets it, and then drops the code for the others. */
let objectKinds = i64(-1);

/** @type {(ObjectCell, i64) => bool} @inline */
export function isObjectOfKind(object, kinds) {
  return (object.shape.kind & kinds) !== 0;
}

/** @type {(ObjectCell, value) => bool} @inline */
export function isExoticKey(object, key) {
  if (!isObjectOfKind(object, LIST | TYPED_ARRAY)) return false;
  if (isObjectOfKind(object, LIST)) {
    return isInteger(key) ? unboxInteger(key) < ArrayCell(object).used : isLengthKey(key);
  }
  return isInteger(key) || (isStringKey(key) && isCanonicalNumericString(key));
}

/** A typed array never has an ordinary property with such a key. @type {(StringCell) => bool} */
function isCanonicalNumericString(key) {
  if ((objectKinds & TYPED_ARRAY) === 0 || key.length === 0) return false;
  const first = charCodeAt(key, 0);
  if (first > 0x4e) return false; // Digits, "-", "Infinity" and "NaN" all begin at or below "N".
  return stringsEqual(key, "-0") || stringsEqual(key, numberToString(stringToNumber(key)));
}

/** @type {(TypedArrayCell, value) => bool} @inline */
function isTypedIndex(array, key) {
  return isInteger(key) && unboxInteger(key) < array.length;
}

/** @type {(ObjectCell, value) => value} */
export function readExoticProperty(object, key) {
  if ((objectKinds & TYPED_ARRAY) === 0 || isObjectOfKind(object, LIST)) {
    return isInteger(key) ? readDenseElement(object, unboxInteger(key)) : boxInteger(ArrayCell(object).length);
  }
  return isTypedIndex(object, key) ? readTypedElement(object, unboxInteger(key)) : hole;
}

/** The property's attributes, or -1 if it doesn't exist. @type {(ObjectCell, value) => i64} */
export function getExoticFlags(object, key) {
  if (!isObjectOfKind(object, LIST)) return isTypedIndex(object, key) ? DATA_FLAGS : -1;
  if (!isInteger(key)) return (object.shape.flags & HAS_FIXED_LENGTH) !== 0 ? 0 : WRITABLE;
  return readDenseElement(object, unboxInteger(key)) === hole ? -1 : getDenseElementFlags(object);
}

/**
 * Returns true on success, false if the property is read-only, or `hole` if the element doesn't exist.
 * @type {(ObjectCell, value, value) => value}
 */
export function assignExotic(object, key, content) {
  if ((objectKinds & TYPED_ARRAY) !== 0 && !isObjectOfKind(object, LIST)) {
    if (!isObjectOfKind(object, BIGINT_ARRAY)) requireConvertibleToNumber(content);
    else if (getValueKind(content) !== BIGINT) throw typeError("Cannot convert the value to a BigInt");
    defineExotic(object, key, content, DATA_FLAGS);
    return TRUE_BITS;
  }
  const flags = getExoticFlags(object, key);
  if (flags < 0) return hole;
  if ((flags & WRITABLE) === 0) return FALSE_BITS;
  if (!isInteger(key)) return boxBoolean(resizeArray(object, toArrayLength(content)));
  trapIfProtected(object);
  writeDenseElement(object, unboxInteger(key), content);
  return TRUE_BITS;
}

/** If `key` is "length", `content` must be a valid array length. @type {(ObjectCell, value, value, i64) => void} */
export function defineExotic(object, key, content, flags) {
  if ((objectKinds & TYPED_ARRAY) !== 0 && !isObjectOfKind(object, LIST)) {
    if (!isTypedIndex(object, key)) return;
    const index = unboxInteger(key);
    if (isObjectOfKind(object, BIGINT_ARRAY)) store(i64, TypedArrayCell(object).data, index, truncateBigInt(content));
    else writeTypedElement(object, index, primitiveToNumber(content));
  } else if (isInteger(key)) {
    defineElement(object, unboxInteger(key), content, flags);
  } else {
    const array = ArrayCell(object);
    resizeArray(array, i64(primitiveToNumber(content)));
    if ((flags & WRITABLE) !== 0) return;
    addShapeFlags(array, HAS_FIXED_LENGTH);
    array.capacity = array.used;
  }
}

/** @type {(ObjectCell, value) => bool} */
export function removeExotic(object, key) {
  const flags = getExoticFlags(object, key);
  if (flags < 0) return true;
  if ((flags & CONFIGURABLE) === 0 || !isObjectOfKind(object, LIST)) return false;
  trapIfProtected(object);
  writeDenseElement(object, unboxInteger(key), hole);
  return true;
}

/** @type {(value) => void} @inline */
function requireConvertibleToNumber(primitive) {
  if (getValueKind(primitive) === SYMBOL) throw typeError("Cannot convert a Symbol value to a number");
  if (getValueKind(primitive) === BIGINT) throw typeError("Cannot convert a BigInt value to a number");
}

/** @type {(value) => f64} */
function primitiveToNumber(primitive) {
  if (isNumber(primitive)) return unboxNumber(primitive);
  if (getValueKind(primitive) === STRING) return stringToNumber(primitive);
  if (primitive === TRUE_BITS) return 1.0;
  return primitive === FALSE_BITS || primitive === null ? 0.0 : bitsToFloat(NAN_BITS);
}

/** @type {(value) => i64} */
function toArrayLength(primitive) {
  if ((getValueKind(primitive) & OBJECT) !== 0) {
    abortHostCall("an object as a length under a computed key is not supported", 0);
  }
  requireConvertibleToNumber(primitive);
  const length = primitiveToNumber(primitive);
  if (length >= 0.0 && length <= f64(MAX_ARRAY_LENGTH) && trunc(length) === length) return i64(length);
  throw rangeError("Invalid array length");
}

/** @type {(TypedArrayCell, i64) => value} */
function readTypedElement(array, index) {
  const data = array.data;
  if ((objectKinds & BIGINT_ARRAY) !== 0 && isObjectOfKind(array, BIGINT_ARRAY)) {
    const bits = load(i64, data, index);
    return isObjectOfKind(array, BIGINT64) ? bigIntFromInt64(bits) : bigIntFromUint64(bits);
  }
  if ((objectKinds & FLOAT16) !== 0 && isObjectOfKind(array, FLOAT16)) return boxFloat(readHalfElement(array, index));
  switch (array.shape.kind) {
    case INT8: return boxInteger(load(i8, data, index));
    case INT16: return boxInteger(load(i16, data, index));
    case UINT16: return boxInteger(load(u16, data, index));
    case INT32: return boxInteger(load(i32, data, index));
    case UINT32: return boxInteger(load(u32, data, index));
    case FLOAT32: return boxFloat(load(f32, data, index));
    case FLOAT64: return boxFloat(load(f64, data, index));
    default: return boxInteger(load(u8, data, index));
  }
}

/** @type {(TypedArrayCell, i64, f64) => void} */
function writeTypedElement(array, index, number) {
  const data = array.data;
  if (isObjectOfKind(array, FLOAT64)) store(f64, data, index, number);
  else if (isObjectOfKind(array, FLOAT32)) store(f32, data, index, number);
  else if ((objectKinds & FLOAT16) !== 0 && isObjectOfKind(array, FLOAT16)) store(u16, data, index, encodeHalf(number));
  else if (isObjectOfKind(array, UINT8_CLAMPED)) store(u8, data, index, toClamped(number));
  else if (isObjectOfKind(array, INT8 | UINT8)) store(u8, data, index, toInt32(number));
  else if (isObjectOfKind(array, INT16 | UINT16)) store(u16, data, index, toInt32(number));
  else store(u32, data, index, toInt32(number));
}
