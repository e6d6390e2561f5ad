// Symbol, and the registry behind Symbol.for.

import { toString, typeError, wellKnownSymbol } from "jsvm:intrinsics";
import { allocateSymbol, getSymbolDescription, hasSymbolDescription } from "../../core/object/symbols.js";
import { Map, getMapValue, setMapValue } from "../collections/map.js";
import { unwrapPrimitive } from "./wrappers.js";

/** A Map from key to symbol, created by the first `Symbol.for`. */
let registry = undefined;

/** The key of Node's custom inspection, once the program has asked for it. */
export let customInspectSymbol = undefined;

export function isRegisteredSymbol(symbol) {
  return registry !== undefined && getMapValue(registry, getSymbolDescription(symbol)) === symbol;
}

function findOrRegister(text) {
  registry ??= new Map();
  const known = getMapValue(registry, text);
  if (known !== undefined) return known;
  const symbol = allocateSymbol(text);
  setMapValue(registry, text, symbol);
  return symbol;
}

export function describeSymbol(symbol) {
  return `Symbol(${getSymbolDescription(symbol)})`;
}

function getThisSymbol(receiver) {
  const symbol = unwrapPrimitive(receiver);
  if (typeof symbol !== "symbol") throw typeError("Symbol.prototype's methods require that 'this' be a Symbol");
  return symbol;
}

/** @callable @length 0 */
export class Symbol {
  constructor(description) {
    if (new.target !== undefined) throw typeError("Symbol is not a constructor");
    return allocateSymbol(description === undefined ? undefined : toString(description));
  }

  /** @inline */
  static for(key) {
    const text = toString(key);
    const symbol = findOrRegister(text);
    if (text === "nodejs.util.inspect.custom") customInspectSymbol = symbol;
    return symbol;
  }

  static keyFor(symbol) {
    if (typeof symbol !== "symbol") throw typeError("Symbol.keyFor requires a symbol");
    return isRegisteredSymbol(symbol) ? getSymbolDescription(symbol) : undefined;
  }

  static asyncIterator = wellKnownSymbol("asyncIterator");
  static hasInstance = wellKnownSymbol("hasInstance");
  static isConcatSpreadable = wellKnownSymbol("isConcatSpreadable");
  static iterator = wellKnownSymbol("iterator");
  static match = wellKnownSymbol("match");
  static matchAll = wellKnownSymbol("matchAll");
  static replace = wellKnownSymbol("replace");
  static search = wellKnownSymbol("search");
  static species = wellKnownSymbol("species");
  static split = wellKnownSymbol("split");
  static toPrimitive = wellKnownSymbol("toPrimitive");
  static toStringTag = wellKnownSymbol("toStringTag");
  static unscopables = wellKnownSymbol("unscopables");
  static dispose = wellKnownSymbol("dispose");
  static asyncDispose = wellKnownSymbol("asyncDispose");

  toString() {
    return describeSymbol(getThisSymbol(this));
  }

  valueOf() {
    return getThisSymbol(this);
  }

  get description() {
    const symbol = getThisSymbol(this);
    return hasSymbolDescription(symbol) ? getSymbolDescription(symbol) : undefined;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "Symbol";

  /** @length 1 */
  [Symbol.toPrimitive]() {
    return getThisSymbol(this);
  }
}
