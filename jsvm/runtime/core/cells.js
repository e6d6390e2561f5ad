// The memory layouts that compiled code and the core share. The compiler reads them from here by field name, and zeroes
// any field that it doesn't set.

import { ACCESSOR, BIGINT, STATIC_ERROR, STRING, SYMBOL } from "jsvm:intrinsics";

/**
 * A hidden class. The compiler emits an initial shape for each class of objects that inference distinguishes. The core
 * derives other shapes from it, which keep its kind, class and entry points.
 */
export class Shape {
  kind = u32;
  classId = u32;
  flags = u32;
  count = u32;
  prototype = value;
  /** `count` Property records, in insertion order. */
  properties = Property;
  /** For functions: the generic entry points, or 0 for one that was not compiled. */
  call = ptr;
  construct = ptr;
  /** The spare inline slots, which added properties take first, are at the byte offsets from this to `inlineLimit`. */
  nextInlineOffset = u32;
  inlineLimit = u32;

  // The rest is private to shapes.js, and zero in a static shape.
  /** `bucketMask + 1` entries: a 1-based index into `properties` in the low bits, and the key's hash in the others. */
  buckets = ptr;
  bucketMask = u32;
  /** The number of `overflow` slots in use. */
  overflowSlots = u32;
  /** For a dictionary: the number of removed entries in `properties`. */
  removed = u32;
  /** For a dictionary: the dense storage of its index keys; see object/indexed.js. */
  indexedCapacity = u32;
  indexed = ptr;
  indexedCount = u32;
  /** For an initial shape: the total size of the shapes derived from it. */
  derivedBytes = u32;
  /** The number of leading properties known to be plain: enumerable data, present, and with a string key. */
  plainCount = u32;
  /** The cached list of own keys, and the filter that it was built with. */
  keys = ArrayCell;
  keysFilter = u32;
  /** For a derived shape: the root of its transition tree. */
  origin = Shape;
  transitions = ptr;
  /** Recent shapes that differ from this one in their prototype alone. */
  variants = ptr;
  /** The object of this shape that inline caches rely on as a prototype; true if there are several. */
  watched = value;
}

/** A property whose slot holds `hole` doesn't exist. */
export class Property {
  key = value;
  /** With IS_INLINE, the slot's offset in the cell, in bytes. */
  offset = u32;
  flags = u32;
}

/** The inline cache of one load or store; see object/inline-caches.js. The compiler sets `key` and `isStrict`. */
export class InlineCache {
  shape = Shape;
  /** The slot is at `(receiver & baseMask) + offset`. The mask is 0 if the slot is inherited, and unused by a store. */
  baseMask = i64;
  offset = i64;
  /** For a store: the shape afterwards. */
  target = Shape;
  key = value;
  nextDependent = ptr;
  isStrict = u8;
  /** How many more misses the megamorphic cache may serve before this cache is filled again. */
  missCountdown = u8;
}

export class Cell {
  shape = Shape;
}

/** Immutable except for the hash and for flattening. `data` may point into bytes that other strings share. */
export class StringCell extends Cell {
  data = withGetter(ptr, "getStringData");
  length = u32;
  /** 1 if a character takes two bytes, else 0. */
  wide = u8;
  /** 24 bits of hash, or 0 until it is needed. */
  hashLow = u8;
  hashHigh = u16;
  /** The offset of `data` in a StringBuffer, or 0. Inline characters start at this field, and overwrite it. */
  bufferOffset = u32;
}

export class SymbolCell extends Cell {
  description = value;
  isPrivate = u8;
}

/** Immutable. The magnitude follows, as `length` 64-bit limbs of which the last is not 0. Zero has one limb, of 0. */
export class BigIntCell extends Cell {
  length = u32;
  /** -1 for a negative value, else 0. */
  sign = i32;
}

export class AccessorCell extends Cell {
  getter = value;
  setter = value;
}

export class StaticErrorCell extends Cell {
  error = i64;
  message = StringCell;
  /** "file:line", or 0. */
  location = StringCell;
}

/**
 * Inline slots follow the last field. A plain object that inference shows never to gain, lose or redefine a
 * property has no `overflow`: its inline slots start there.
 */
export class ObjectCell extends Cell {
  overflow = ptr;
}

/** Elements [0, used) are in `elements`, holes included. Any others, below `length`, are ordinary properties. */
export class ArrayCell extends ObjectCell {
  elements = ptr;
  used = i64;
  length = i64;
  capacity = i64;
}

export class TypedArrayCell extends ObjectCell {
  data = ptr;
  length = i64;
}

export class FunctionCell extends ObjectCell {
  scope = ptr;
}

export const STRING_SHAPE = record(Shape, { kind: STRING });
export const SYMBOL_SHAPE = record(Shape, { kind: SYMBOL });
export const BIG_INT_SHAPE = record(Shape, { kind: BIGINT });
export const ACCESSOR_SHAPE = record(Shape, { kind: ACCESSOR });
export const STATIC_ERROR_SHAPE = record(Shape, { kind: STATIC_ERROR });
