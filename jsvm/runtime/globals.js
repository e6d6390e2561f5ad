// Every global except `globalThis`, which the compiler builds from these exports.

export { ArrayBuffer } from "./builtins/typed-array/array-buffer.js";
export { Array } from "./builtins/array/array.js";
export { BigInt } from "./builtins/number/bigint.js";
export { Boolean } from "./builtins/object/boolean.js";
export { console, performance } from "./builtins/console/console.js";
export { DataView } from "./builtins/typed-array/data-view.js";
export { Date } from "./builtins/date/date.js";
export { AsyncDisposableStack, DisposableStack } from "./builtins/disposal/disposable-stack.js";
export {
  AggregateError, Error, EvalError, RangeError, ReferenceError, SuppressedError, SyntaxError, TypeError, URIError,
} from "./builtins/object/errors.js";
export { Function } from "./builtins/object/function.js";
export { Iterator } from "./builtins/iterator/iterator.js";
export { JSON } from "./builtins/json/json.js";
export { Map } from "./builtins/collections/map.js";
export { Math } from "./builtins/number/math.js";
export { Number, isFinite, isNaN, parseFloat, parseInt } from "./builtins/number/number.js";
export { Object } from "./builtins/object/object.js";
export { Promise } from "./builtins/promise/promise.js";
export { queueMicrotask } from "./builtins/promise/jobs.js";
export { Proxy } from "./builtins/proxy/proxy.js";
export { Reflect } from "./builtins/proxy/reflect.js";
export { RegExp } from "./builtins/regexp/regexp.js";
export { Set } from "./builtins/collections/set.js";
export { String } from "./builtins/string/string.js";
export { Symbol } from "./builtins/object/symbol.js";
export {
  BigInt64Array, BigUint64Array, Float16Array, Float32Array, Float64Array, Int16Array, Int32Array, Int8Array,
  Uint16Array, Uint32Array, Uint8Array, Uint8ClampedArray,
} from "./builtins/typed-array/typed-array.js";
export {
  Atomics,
  Intl, SharedArrayBuffer, Temporal,
  evaluate as eval,
} from "./unsupported.js";
export {
  decodeURI, decodeURIComponent, encodeURI, encodeURIComponent, escape, unescape,
} from "./builtins/string/uri.js";
export { WeakMap, WeakSet } from "./builtins/collections/weak-collections.js";
export { FinalizationRegistry, WeakRef } from "./builtins/collections/weak-references.js";
export { atob, btoa } from "./builtins/web/binary-strings.js";
export { crypto } from "./builtins/web/crypto.js";
export { structuredClone } from "./builtins/web/structured-clone.js";
export { TextDecoder, TextEncoder } from "./builtins/web/text-encoding.js";
