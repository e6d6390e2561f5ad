// The part of CPython's C API that the glue uses. Every symbol is in the stable ABI.

/** A wheel runs on later versions too, so its code reads no structure that the stable ABI leaves opaque. */
export const IS_STABLE_ABI = ENVIRONMENT === "abi3";

export const PyBool_FromLong = extern("PyBool_FromLong", "(i32) => ptr");
export const PyBuffer_Release = extern("PyBuffer_Release", "(ptr) => void");
export const PyBytes_AsString = extern("PyBytes_AsString", "(ptr) => ptr");
export const PyBytes_FromStringAndSize = extern("PyBytes_FromStringAndSize", "(ptr, i64) => ptr");
export const PyBytes_Size = extern("PyBytes_Size", "(ptr) => i64");
export const PyCallable_Check = extern("PyCallable_Check", "(ptr) => i32");
export const PyCapsule_GetPointer = extern("PyCapsule_GetPointer", "(ptr, ptr) => ptr");
export const PyCapsule_New = extern("PyCapsule_New", "(ptr, ptr, ptr) => ptr");
export const PyDict_GetItem = extern("PyDict_GetItem", "(ptr, ptr) => ptr");
export const PyDict_New = extern("PyDict_New", "() => ptr");
export const PyDict_Next = extern("PyDict_Next", "(ptr, ptr, ptr, ptr) => i32");
export const PyDict_SetItem = extern("PyDict_SetItem", "(ptr, ptr, ptr) => i32");
export const PyDict_Size = extern("PyDict_Size", "(ptr) => i64");
export const PyErr_Clear = extern("PyErr_Clear", "() => void");
export const PyErr_Fetch = extern("PyErr_Fetch", "(ptr, ptr, ptr) => void");
export const PyErr_NoMemory = extern("PyErr_NoMemory", "() => ptr");
export const PyErr_NormalizeException = extern("PyErr_NormalizeException", "(ptr, ptr, ptr) => void");
export const PyErr_Occurred = extern("PyErr_Occurred", "() => ptr");
export const PyErr_SetObject = extern("PyErr_SetObject", "(ptr, ptr) => void");
export const PyEval_RestoreThread = extern("PyEval_RestoreThread", "(ptr) => void");
export const PyEval_SaveThread = extern("PyEval_SaveThread", "() => ptr");
export const PyException_SetTraceback = extern("PyException_SetTraceback", "(ptr, ptr) => i32");
export const PyFloat_AsDouble = extern("PyFloat_AsDouble", "(ptr) => f64");
export const PyFloat_FromDouble = extern("PyFloat_FromDouble", "(f64) => ptr");
export const PyGILState_Ensure = extern("PyGILState_Ensure", "() => i32");
export const PyGILState_Release = extern("PyGILState_Release", "(i32) => void");
export const PyList_Append = extern("PyList_Append", "(ptr, ptr) => i32");
export const PyList_New = extern("PyList_New", "(i64) => ptr");
export const PyList_SetItem = extern("PyList_SetItem", "(ptr, i64, ptr) => i32");
export const PyLong_AsDouble = extern("PyLong_AsDouble", "(ptr) => f64");
export const PyLong_AsLongLongAndOverflow = extern("PyLong_AsLongLongAndOverflow", "(ptr, ptr) => i64");
export const PyLong_AsSsize_t = extern("PyLong_AsSsize_t", "(ptr) => i64");
export const PyLong_FromLongLong = extern("PyLong_FromLongLong", "(i64) => ptr");
export const PyObject_CallObject = extern("PyObject_CallObject", "(ptr, ptr) => ptr");
export const PyObject_GetBuffer = extern("PyObject_GetBuffer", "(ptr, ptr, i32) => i32");
export const PyObject_IsTrue = extern("PyObject_IsTrue", "(ptr) => i32");
export const PyObject_Vectorcall = extern("PyObject_Vectorcall", "(ptr, ptr, i64, ptr) => ptr");
export const PySequence_GetItem = extern("PySequence_GetItem", "(ptr, i64) => ptr");
export const PySequence_List = extern("PySequence_List", "(ptr) => ptr");
export const PySequence_Size = extern("PySequence_Size", "(ptr) => i64");
export const PyThreadState_Get = extern("PyThreadState_Get", "() => ptr");
export const PyThread_get_thread_ident = extern("PyThread_get_thread_ident", "() => i64");
export const PyTuple_GetItem = extern("PyTuple_GetItem", "(ptr, i64) => ptr");
export const PyTuple_Size = extern("PyTuple_Size", "(ptr) => i64");
export const PyUnicode_AsEncodedString = extern("PyUnicode_AsEncodedString", "(ptr, ptr, ptr) => ptr");
export const PyUnicode_AsUTF8AndSize = extern("PyUnicode_AsUTF8AndSize", "(ptr, ptr) => ptr");
export const PyUnicode_DecodeLatin1 = extern("PyUnicode_DecodeLatin1", "(ptr, i64, ptr) => ptr");
export const PyUnicode_DecodeUTF16 = extern("PyUnicode_DecodeUTF16", "(ptr, i64, ptr, ptr) => ptr");
export const PyUnicode_GetLength = extern("PyUnicode_GetLength", "(ptr) => i64");
export const Py_AddPendingCall = extern("Py_AddPendingCall", "(ptr, ptr) => i32");
export const Py_DecRef = extern("Py_DecRef", "(ptr) => void");
export const Py_EnterRecursiveCall = extern("Py_EnterRecursiveCall", "(ptr) => i32");
export const Py_IncRef = extern("Py_IncRef", "(ptr) => void");
export const Py_LeaveRecursiveCall = extern("Py_LeaveRecursiveCall", "() => void");
export const Py_TYPE = extern("Py_TYPE", "(ptr) => ptr");

// These are variables. Only their addresses are taken.
export const PyBool_Type = extern("PyBool_Type", "() => void");
export const PyBytes_Type = extern("PyBytes_Type", "() => void");
export const PyDict_Type = extern("PyDict_Type", "() => void");
export const PyFloat_Type = extern("PyFloat_Type", "() => void");
export const PyList_Type = extern("PyList_Type", "() => void");
export const PyLong_Type = extern("PyLong_Type", "() => void");
export const PyTuple_Type = extern("PyTuple_Type", "() => void");
export const PyUnicode_Type = extern("PyUnicode_Type", "() => void");
export const Py_None = extern("_Py_NoneStruct", "() => void");

export const PyBUF_WRITABLE = 0x1;
export const PyBUF_FORMAT = 0x4;
export const PyBUF_C_CONTIGUOUS = 0x38;

export class Py_buffer {
  buf = ptr;
  obj = ptr;
  len = i64;
  itemsize = i64;
  readonly = i32;
  ndim = i32;
  format = ptr;
  shape = ptr;
  strides = ptr;
  suboffsets = ptr;
  internal = ptr;
}

/** Its first fields, which chain the threads of an interpreter. */
export class PyThreadState {
  prev = ptr;
  next = ptr;
}

/** As PyObject_CallOneArg, which the stable ABI lacks. @type {(ptr, ptr) => ptr} @inline */
export function callWithArgument(callable, argument) {
  const slot = stackSlot(8);
  store(i64, slot, 0, argument);
  return PyObject_Vectorcall(callable, slot, 1, 0);
}
