// Built-in functions that stand between ctypes and Python's functions, since ctypes prints an exception and drops it.
//
// A `try` in the function won't do: a signal that came while JavaScript ran raises before the function's first line.

import { callHookAndDrop } from "./calls.js";
import {
  PyErr_Fetch,
  PyErr_NormalizeException,
  PyErr_SetObject,
  PyException_SetTraceback,
  PyLong_AsSsize_t,
  PyLong_FromLongLong,
  PyObject_CallObject,
  PyThread_get_thread_ident,
  PyTuple_GetItem,
  Py_AddPendingCall,
  Py_DecRef,
  Py_TYPE,
} from "./cpython.js";

/** Clears the exception that is raised, and returns a new reference to it. @type {() => ptr} @cold */
export function takeException() {
  const parts = stackSlot(24);
  PyErr_Fetch(parts, parts + 8, parts + 16);
  PyErr_NormalizeException(parts, parts + 8, parts + 16);
  const exception = load(i64, parts, 1);
  const traceback = load(i64, parts, 2);
  if (traceback !== 0) PyException_SetTraceback(exception, traceback);
  Py_DecRef(traceback);
  Py_DecRef(load(i64, parts, 0));
  return exception;
}

/** `pair` is the function, and a hook that makes a result of its exception. @type {(ptr, ptr) => ptr} */
export function callCatching(pair, values) {
  const result = PyObject_CallObject(PyTuple_GetItem(pair, 0), values);
  return result !== 0 ? result : callHookAndDrop(PyTuple_GetItem(pair, 1), takeException());
}

/** @type {(ptr) => i64} @cold */
function raiseAndDrop(exception) {
  PyErr_SetObject(Py_TYPE(exception), exception);
  Py_DecRef(exception);
  return -1;
}

/**
 * For a function whose caller can't fail. Its exception is raised again when Python next runs, as a signal's would be.
 * Only the main thread can do that, so `pair` is the function and that thread's identity.
 * @type {(ptr, ptr) => ptr}
 */
export function callDeferring(pair, values) {
  const mainThread = PyLong_AsSsize_t(PyTuple_GetItem(pair, 1));
  const result = PyObject_CallObject(PyTuple_GetItem(pair, 0), values);
  if (result !== 0 || PyThread_get_thread_ident() !== mainThread) return result;
  const exception = takeException();
  if (Py_AddPendingCall(addressOf(raiseAndDrop), exception) === 0) return PyLong_FromLongLong(0);
  raiseAndDrop(exception);
  return 0;
}
