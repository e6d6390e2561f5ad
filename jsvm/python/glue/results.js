// From C's results to Python's objects. Each function returns a new reference, or 0 with an exception raised.

import { callHookAndDrop } from "./calls.js";
import {
  PyBool_FromLong,
  PyErr_Occurred,
  PyFloat_FromDouble,
  PyLong_FromLongLong,
  Py_IncRef,
  Py_None,
} from "./cpython.js";

/** @type {() => ptr} @inline */
export function returnNone() {
  if (PyErr_Occurred() !== 0) return 0;
  Py_IncRef(addressOf(Py_None));
  return addressOf(Py_None);
}

/** @type {(f64) => ptr} @inline */
export function returnNumber(number) {
  return unlikely(number !== number) && PyErr_Occurred() !== 0 ? 0 : PyFloat_FromDouble(number);
}

/** @type {(bool) => ptr} @inline */
export function returnBoolean(truth) {
  return !truth && PyErr_Occurred() !== 0 ? 0 : PyBool_FromLong(i64(truth));
}

/** The hook gets the handle as an int. @type {(ptr, i64) => ptr} */
export function returnHandle(hook, handle) {
  return PyErr_Occurred() !== 0 ? 0 : callHookAndDrop(hook, PyLong_FromLongLong(handle));
}
