// Converts between Python's objects and the format of jsvm/runtime/core/host/wire.js. Types other than the exact
// built-in ones go through a hook, as extensions.

import { free, malloc, realloc } from "../../runtime/core/host/platform.js";
import {
  WIRE_BOOLEAN, WIRE_BYTES, WIRE_DICTIONARY, WIRE_EXTENSION, WIRE_LATIN1, WIRE_LIST, WIRE_NULL, WIRE_NUMBER, WIRE_UTF16,
} from "../../runtime/core/host/wire.js";
import { loadPartialWord } from "../../runtime/core/string/strings.js";
import {
  PyBool_FromLong, PyBool_Type, PyBytes_AsString, PyBytes_FromStringAndSize, PyBytes_Size, PyBytes_Type, PyDict_New,
  PyDict_Next, PyDict_SetItem, PyDict_Type, PyErr_NoMemory, PyFloat_AsDouble, PyFloat_FromDouble, PyFloat_Type,
  PyErr_Clear, PyList_New, PyList_SetItem, PyList_Type, PyLong_AsSsize_t, PyLong_AsLongLongAndOverflow,
  PyLong_FromLongLong, PyLong_Type, PyObject_IsTrue, PyObject_Vectorcall, PyDict_Size, PyList_Append, PySequence_List,
  PySequence_GetItem, PySequence_Size, PyTuple_GetItem, PyTuple_Type, PyUnicode_AsEncodedString,
  PyUnicode_AsUTF8AndSize, PyUnicode_DecodeLatin1, PyUnicode_DecodeUTF16, PyUnicode_GetLength, PyUnicode_Type,
  Py_DecRef, Py_EnterRecursiveCall, Py_IncRef, Py_LeaveRecursiveCall, Py_None,
  Py_TYPE, PyTuple_Size, callWithArgument,
} from "./cpython.js";
import { Resource, addResource } from "./resources.js";

const MAX_SAFE_INTEGER = (1 << 53) - 1;

const INITIAL_CAPACITY = 256;
/** Shallower values can't overflow the stack, so they skip the interpreter's check. */
const MIN_CHECKED_DEPTH = 4;

/** `bytes` starts with a Resource. */
class Encoder {
  resources = ptr;
  hook = ptr;
  bytes = ptr;
  size = i64;
  capacity = i64;
  depth = i64;
}

// Each `encode` function returns false if it has raised an exception.

/** @type {(Encoder, i64) => bool} */
function growEncoder(encoder, end) {
  // Without a hook, there is only one string.
  const capacity = encoder.hook === 0 ? end : end + max(encoder.size, INITIAL_CAPACITY);
  const grown = encoder.bytes === 0 ? malloc(capacity) : realloc(encoder.bytes, capacity);
  if (grown === 0) return PyErr_NoMemory() !== 0;
  encoder.bytes = grown;
  encoder.capacity = capacity;
  return true;
}

/** If `contents` is 0, the caller writes them. @type {(Encoder, i64, i64, ptr, i64) => bool} @inline */
function encodeItem(encoder, tag, count, contents, size) {
  const start = encoder.size;
  const end = start + 8 + ((size + 7) & -8);
  if (unlikely(end > encoder.capacity) && !growEncoder(encoder, end)) return false;
  const item = encoder.bytes + start;
  store(i64, encoder.bytes + end, -1, 0);
  store(i64, item, 0, (count << 8) | tag);
  if (contents !== 0 && ult(size - 1, 8)) store(i64, item, 1, loadPartialWord(contents, size));
  else if (contents !== 0) copy(item + 8, contents, size);
  encoder.size = end;
  return true;
}

/** @type {(Encoder, f64) => bool} */
function encodeNumber(encoder, number) {
  const isEncoded = encodeItem(encoder, WIRE_NUMBER, 0, 0, 8);
  if (isEncoded) store(f64, encoder.bytes + encoder.size, -1, number);
  return isEncoded;
}

/** @type {(Encoder, i64, ptr) => bool} */
function encodeBytes(encoder, tag, bytes) {
  return encodeItem(encoder, tag, PyBytes_Size(bytes), PyBytes_AsString(bytes), PyBytes_Size(bytes));
}

/** @type {(Encoder, ptr) => bool} */
function encodeString(encoder, object) {
  const size = stackSlot(8);
  const length = PyUnicode_GetLength(object);
  const utf8 = PyUnicode_AsUTF8AndSize(object, size);
  if (utf8 !== 0 && load(i64, size) === length) return encodeItem(encoder, WIRE_LATIN1, length, utf8, length);
  PyErr_Clear();
  const utf16 = PyUnicode_AsEncodedString(object, text("utf-16-le"), text("surrogatepass"));
  const isEncoded = utf16 !== 0 && encodeBytes(encoder, WIRE_UTF16, utf16);
  Py_DecRef(utf16);
  return isEncoded;
}

/** Takes a new reference, or 0 for an exception. @type {(Encoder, ptr) => bool} */
function encodeAndRelease(encoder, object) {
  const isEncoded = object !== 0 && encodeValue(encoder, object);
  Py_DecRef(object);
  return isEncoded;
}

/** @type {(Encoder, ptr) => bool} */
function encodeTuple(encoder, tuple) {
  const count = PyTuple_Size(tuple);
  let isEncoded = encodeItem(encoder, WIRE_LIST, count, 0, 0);
  for (let i = 0; i < count && isEncoded; i++) isEncoded = encodeValue(encoder, PyTuple_GetItem(tuple, i));
  return isEncoded;
}

/** A hook may change the list, so each item gets a reference of its own. @type {(Encoder, ptr) => bool} */
function encodeList(encoder, sequence) {
  const count = PySequence_Size(sequence);
  let isEncoded = encodeItem(encoder, WIRE_LIST, count, 0, 0);
  for (let i = 0; i < count && isEncoded; i++) isEncoded = encodeAndRelease(encoder, PySequence_GetItem(sequence, i));
  return isEncoded;
}

/** @type {(Encoder, ptr) => bool} @inline */
function encodeKey(encoder, key) {
  if (Py_TYPE(key) === addressOf(PyUnicode_Type)) return encodeString(encoder, key);
  Py_IncRef(key);
  return encodeAndRelease(encoder, key);
}

/** The header is written last, since a hook may change the dictionary. @type {(Encoder, ptr) => bool} */
function encodeDictionary(encoder, dictionary) {
  const start = encoder.size;
  const cursor = stackSlot(24);
  store(i64, cursor, 0, 0);
  let count = 0;
  let isEncoded = encodeItem(encoder, WIRE_DICTIONARY, 0, 0, 0);
  for (; isEncoded && PyDict_Next(dictionary, cursor, cursor + 8, cursor + 16) !== 0; count++) {
    const item = load(i64, cursor, 2);
    Py_IncRef(item);
    isEncoded = encodeKey(encoder, load(i64, cursor, 1)) && encodeValue(encoder, item);
    Py_DecRef(item);
  }
  if (isEncoded) store(i64, encoder.bytes + start, 0, (count << 8) | WIRE_DICTIONARY);
  return isEncoded;
}

/**
 * The hook returns the extension's number and a simpler object. That may be a handle or an address, so `object` is
 * kept alive.
 * @type {(Encoder, ptr) => bool}
 */
function encodeExtension(encoder, object) {
  const resource = malloc(sizeOf(Resource));
  if (resource === 0) return PyErr_NoMemory() !== 0;
  Py_IncRef(object);
  addResource(encoder.resources, resource, object);
  const pair = callWithArgument(encoder.hook, object);
  if (pair === 0) return false;
  const extension = PyLong_AsSsize_t(PyTuple_GetItem(pair, 0));
  const simple = PyTuple_GetItem(pair, 1);
  const isEncoded = encodeItem(encoder, WIRE_EXTENSION, extension, 0, 0) && encodeValue(encoder, simple);
  Py_DecRef(pair);
  return isEncoded;
}

/** @type {(Encoder, ptr) => bool} */
function encodeValue(encoder, object) {
  if (object === addressOf(Py_None)) return encodeItem(encoder, WIRE_NULL, 0, 0, 0);
  const type = Py_TYPE(object);
  if (type === addressOf(PyUnicode_Type)) return encodeString(encoder, object);
  if (type === addressOf(PyFloat_Type)) return encodeNumber(encoder, PyFloat_AsDouble(object));
  if (type === addressOf(PyBool_Type)) return encodeItem(encoder, WIRE_BOOLEAN, PyObject_IsTrue(object), 0, 0);
  if (type === addressOf(PyBytes_Type)) return encodeBytes(encoder, WIRE_BYTES, object);
  if (type === addressOf(PyLong_Type)) {
    const overflow = stackSlot(4);
    const integer = PyLong_AsLongLongAndOverflow(object, overflow);
    const isSafe = load(i32, overflow) === 0 && ule(integer + MAX_SAFE_INTEGER, 2 * MAX_SAFE_INTEGER);
    if (isSafe) return encodeNumber(encoder, f64(integer));
  }
  const isChecked = encoder.depth >= MIN_CHECKED_DEPTH;
  if (isChecked && Py_EnterRecursiveCall(text(" while converting a value for JavaScript")) !== 0) return false;
  encoder.depth++;
  let isEncoded = false;
  if (type === addressOf(PyDict_Type)) isEncoded = encodeDictionary(encoder, object);
  else if (type === addressOf(PyTuple_Type)) isEncoded = encodeTuple(encoder, object);
  else if (type === addressOf(PyList_Type)) isEncoded = encodeList(encoder, object);
  else isEncoded = encodeExtension(encoder, object);
  encoder.depth--;
  if (isChecked) Py_LeaveRecursiveCall();
  return isEncoded;
}

/** @type {(ptr, ptr, ptr, bool) => ptr} @inline */
function encodeWhole(resources, hook, object, isText) {
  const encoder = Encoder(stackSlot(sizeOf(Encoder)));
  encoder.resources = resources;
  encoder.hook = hook;
  encoder.bytes = 0;
  encoder.size = sizeOf(Resource);
  encoder.capacity = 0;
  encoder.depth = 0;
  const isEncoded = isText ? encodeString(encoder, object) : encodeValue(encoder, object);
  if (isEncoded) return addResource(resources, encoder.bytes, 0);
  free(encoder.bytes);
  return 0;
}

/** Returns memory that `resources` owns, or 0. @type {(ptr, ptr, ptr) => ptr} */
export function encodeDynamic(resources, hook, object) {
  return encodeWhole(resources, hook, object, false);
}

/** As `encodeDynamic`, for a str. @type {(ptr, ptr) => ptr} */
export function encodeText(resources, object) {
  return encodeWhole(resources, 0, object, true);
}

// Each `decode` function advances the pointer at `cursor`, and returns a new reference, or 0 with an exception raised.

/** @type {(ptr, ptr, i64) => ptr} */
function decodeList(hook, cursor, count) {
  const list = PyList_New(count);
  for (let i = 0; i < count && list !== 0; i++) {
    const item = decodeValue(hook, cursor);
    if (item === 0) {
      Py_DecRef(list);
      return 0;
    }
    PyList_SetItem(list, i, item);
  }
  return list;
}

/** @type {(ptr, ptr, i64) => ptr} */
function decodeDictionary(hook, cursor, count) {
  const dictionary = PyDict_New();
  for (let i = 0; i < count && dictionary !== 0; i++) {
    const key = decodeValue(hook, cursor);
    const item = key === 0 ? 0 : decodeValue(hook, cursor);
    const isStored = item !== 0 && PyDict_SetItem(dictionary, key, item) === 0;
    Py_DecRef(key);
    Py_DecRef(item);
    if (isStored) continue;
    Py_DecRef(dictionary);
    return 0;
  }
  return dictionary;
}

/** @type {(ptr, ptr, i64) => ptr} */
function decodeExtension(hook, cursor, extension) {
  const operands = stackSlot(16);
  const operand = decodeValue(hook, cursor);
  if (operand === 0) return 0;
  store(i64, operands, 0, PyLong_FromLongLong(extension)); // Small ints are immortal.
  store(i64, operands, 1, operand);
  const object = PyObject_Vectorcall(hook, operands, 2, 0);
  Py_DecRef(operand);
  return object;
}

/** @type {(ptr, ptr) => ptr} */
function decodeValue(hook, cursor) {
  const contents = load(i64, cursor) + 8;
  const tag = load(u8, contents - 8);
  const count = load(i64, contents - 8) >> 8;
  store(i64, cursor, 0, contents);
  if (tag === WIRE_NULL) return addressOf(Py_None); // It is immortal.
  if (tag === WIRE_BOOLEAN) return PyBool_FromLong(count);
  if (tag === WIRE_LIST) return decodeList(hook, cursor, count);
  if (tag === WIRE_DICTIONARY) return decodeDictionary(hook, cursor, count);
  if (tag === WIRE_EXTENSION) return decodeExtension(hook, cursor, count);
  store(i64, cursor, 0, contents + (tag === WIRE_NUMBER ? 8 : (count + 7) & -8));
  if (tag === WIRE_BYTES) return PyBytes_FromStringAndSize(contents, count);
  if (tag !== WIRE_NUMBER) return decodeText(contents - 8);
  const number = load(f64, contents);
  const isInteger = abs(number) <= f64(MAX_SAFE_INTEGER) && floatToBits(f64(i64(number))) === floatToBits(number);
  return isInteger ? PyLong_FromLongLong(i64(number)) : PyFloat_FromDouble(number);
}

/** The value at `address` is a string. @type {(ptr) => ptr} */
export function decodeText(address) {
  const size = load(i64, address) >> 8;
  if (load(u8, address) === WIRE_LATIN1) return PyUnicode_DecodeLatin1(address + 8, size, 0);
  const byteOrder = stackSlot(4);
  store(i32, byteOrder, 0, -1);
  return PyUnicode_DecodeUTF16(address + 8, size, text("surrogatepass"), byteOrder);
}

/**
 * A METH_VARARGS | METH_KEYWORDS function that calls a JavaScript value. `bound` is the export `operate` and its first
 * three arguments. Keyword arguments form one last object.
 * @type {(ptr, ptr, ptr) => ptr}
 */
export function callValue(bound, values, keywords) {
  const hasOptions = keywords !== 0 && PyDict_Size(keywords) !== 0;
  const list = hasOptions ? PySequence_List(values) : 0;
  const operands = stackSlot(4 * 8);
  for (let i = 0; i < 3; i++) store(i64, operands, i, PyTuple_GetItem(bound, i + 1));
  store(i64, operands, 3, hasOptions ? list : values);
  if (!hasOptions) return PyObject_Vectorcall(PyTuple_GetItem(bound, 0), operands, 4, 0);
  const isReady = list !== 0 && PyList_Append(list, keywords) === 0;
  const result = isReady ? PyObject_Vectorcall(PyTuple_GetItem(bound, 0), operands, 4, 0) : 0;
  Py_DecRef(list);
  return result;
}

/** @type {(ptr, ptr) => ptr} */
export function decodeDynamic(hook, address) {
  const cursor = stackSlot(8);
  store(i64, cursor, 0, address);
  return decodeValue(hook, cursor);
}
