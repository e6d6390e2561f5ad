// From Python's objects to C's arguments. Each function returns whether the object is acceptable. If not, it may
// have raised an exception, and `rejectArgument` replaces that with one that names the parameter.

import {
  IS_STABLE_ABI,
  PyBUF_C_CONTIGUOUS,
  PyBUF_FORMAT,
  PyBUF_WRITABLE,
  PyBuffer_Release,
  PyErr_Occurred,
  PyFloat_AsDouble,
  PyFloat_Type,
  PyLong_AsDouble,
  PyLong_AsLongLongAndOverflow,
  PyLong_Type,
  PyObject_GetBuffer,
  PyObject_IsTrue,
  Py_None,
} from "./cpython.js";

/** @type {(ptr) => bool} @inline */
export function isNotNone(object) {
  return object !== addressOf(Py_None);
}

/** PyLong_AsDouble is slow from 2**30 up. @type {(ptr) => f64} */
function convertInteger(object) {
  const overflow = stackSlot(4);
  const integer = PyLong_AsLongLongAndOverflow(object, overflow);
  return load(i32, overflow) === 0 ? f64(integer) : PyLong_AsDouble(object);
}

/** Every object starts with a header, which ends with its type. @type {(ptr, i64, ptr) => bool} @inline */
export function convertNumber(object, headerBytes, out) {
  const type = load(i64, object + headerBytes - 8);
  if (!IS_STABLE_ABI && type === addressOf(PyFloat_Type)) {
    store(f64, out, 0, load(f64, object + headerBytes));
    return true;
  }
  const number = type === addressOf(PyLong_Type) ? convertInteger(object) : PyFloat_AsDouble(object);
  store(f64, out, 0, number);
  return number !== -1.0 || PyErr_Occurred() === 0;
}

/** @type {(ptr, ptr) => bool} @inline */
export function convertBoolean(object, out) {
  const truth = PyObject_IsTrue(object);
  store(u8, out, 0, truth & 1);
  return truth >= 0;
}

/** Whether a `struct` format is one little-endian item, with one of these codes. @type {(ptr, ptr) => bool} */
function hasItemCode(format, codes) {
  const order = load(u8, format);
  const item = order === 0x3c || order === 0x3d || order === 0x40 ? format + 1 : format; // One of <, = and @.
  for (let code = codes; load(u8, code) !== 0; code++) {
    if (load(u8, code) === load(u8, item)) return load(u8, item, 1) === 0;
  }
  return false;
}

/** The view is to be released if it is taken. @type {(ptr, Py_buffer, ptr, i64, bool) => bool} */
export function acquireBuffer(object, view, codes, itemBytes, isWritten) {
  const request = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (isWritten ? PyBUF_WRITABLE : 0);
  if (PyObject_GetBuffer(object, view, request) !== 0) return false;
  const isAligned = view.len === 0 || (view.buf & (itemBytes - 1)) === 0;
  if (view.itemsize === itemBytes && isAligned && hasItemCode(view.format === 0 ? text("B") : view.format, codes)) {
    return true;
  }
  PyBuffer_Release(view);
  return false;
}
