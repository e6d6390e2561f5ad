// Converts between Python's objects and C's memory for values of declared types: records, lists, strings and the rest.

import { freeOwnedMemory } from "../../runtime/core/host/host-values.js";
import { calloc } from "../../runtime/core/host/platform.js";
import { callHookAndDrop } from "./calls.js";
import {
  PyBool_FromLong, PyBytes_AsString, PyBytes_FromStringAndSize, PyBytes_Size, PyCapsule_GetPointer, PyCapsule_New,
  PyDict_GetItem, PyDict_New, PyDict_SetItem, PyDict_Type, PyErr_Clear, PyErr_NoMemory, PyErr_Occurred,
  PyFloat_AsDouble, PyFloat_FromDouble, PyList_New, PyList_SetItem, PyList_Type, PyLong_AsSsize_t,
  PyLong_AsLongLongAndOverflow, PyLong_FromLongLong, PyLong_Type, PyObject_IsTrue, PyObject_Vectorcall,
  PySequence_GetItem, PySequence_Size, PyTuple_GetItem, PyTuple_Type, PyUnicode_Type, Py_DecRef, Py_EnterRecursiveCall,
  Py_IncRef, Py_LeaveRecursiveCall, Py_None, Py_TYPE, callWithArgument,
} from "./cpython.js";
import { decodeDynamic, decodeText, encodeDynamic, encodeText } from "./dynamic.js";
import { takeException } from "./guards.js";
import { Resource, addResource, releaseResources } from "./resources.js";

/** A value's type and location in a struct. jsvm/python/values.py makes these, and documents the fields. */
class Descriptor {
  kind = i64;
  valueOffset = i64;
  flagOffset = i64;
  lengthOffset = i64;
  isNullable = i64;
  isOptional = i64;
  stride = i64;
  parts = Descriptor;
  partCount = i64;
  name = ptr;
  indices = ptr;
  simplify = ptr;
  restore = ptr;
  qualify = ptr;
}

const NUMBER_KIND = 0;
const BOOLEAN_KIND = 1;
const BIGINT_KIND = 2;
const ENUMERATION_KIND = 3;
const STRING_KIND = 4;
const DYNAMIC_KIND = 5;
const TYPED_ARRAY_KIND = 6;
const LIST_KIND = 7;
const RECORD_KIND = 8;

// Each `pack` function stores into the zeroed struct at `base`, and returns false if it has raised an exception.

/** Zeroed memory that `resources` owns, or 0 with an exception raised. @type {(ptr, i64) => ptr} */
function allocateBlock(resources, size) {
  const resource = calloc(sizeOf(Resource) + size, 1);
  return resource === 0 ? PyErr_NoMemory() : addResource(resources, resource, 0);
}

/** @type {(ptr, Descriptor, ptr, ptr) => bool} */
function packList(resources, descriptor, sequence, base) {
  const count = PySequence_Size(sequence);
  const block = allocateBlock(resources, count * descriptor.stride);
  if (block === 0 || Py_EnterRecursiveCall(text(" while converting a value for JavaScript")) !== 0) return false;
  store(i64, base + descriptor.valueOffset, 0, block);
  store(i64, base + descriptor.lengthOffset, 0, count);
  let isPacked = true;
  for (let i = 0; i < count && isPacked; i++) {
    const item = PySequence_GetItem(sequence, i);
    isPacked = item !== 0 && packValue(resources, descriptor.parts, item, block + i * descriptor.stride, i);
    Py_DecRef(item);
  }
  Py_LeaveRecursiveCall();
  return isPacked;
}

/** @type {(ptr, Descriptor, ptr, ptr) => bool} */
function packRecord(resources, descriptor, dictionary, base) {
  for (let i = 0; i < descriptor.partCount; i++) {
    const field = Descriptor(descriptor.parts + i * sizeOf(Descriptor));
    const item = PyDict_GetItem(dictionary, field.name);
    if (item === 0 && field.isNullable !== 0) continue;
    if (item === 0) return packSimplified(resources, descriptor, dictionary, base);
    Py_IncRef(item);
    const isPacked = packValue(resources, field, item, base + descriptor.valueOffset, i);
    Py_DecRef(item);
    if (!isPacked) return false;
  }
  return true;
}

/** The hook rejects the object, or returns one of an exact type. @type {(ptr, Descriptor, ptr, ptr) => bool} */
function packSimplified(resources, descriptor, object, base) {
  const simple = callWithArgument(descriptor.simplify, object);
  if (simple === 0) return false;
  let isPacked = true;
  if (descriptor.kind === ENUMERATION_KIND) {
    store(i32, base + descriptor.valueOffset, 0, PyLong_AsSsize_t(simple));
  } else if (descriptor.kind === TYPED_ARRAY_KIND) {
    const block = allocateBlock(resources, PyBytes_Size(simple));
    isPacked = block !== 0;
    if (isPacked) copy(block, PyBytes_AsString(simple), PyBytes_Size(simple));
    store(i64, base + descriptor.valueOffset, 0, block);
    store(i64, base + descriptor.lengthOffset, 0, PyBytes_Size(simple) / descriptor.stride);
  } else {
    isPacked = packPresent(resources, descriptor, simple, base);
  }
  Py_DecRef(simple);
  return isPacked;
}

/** @type {(ptr, Descriptor, ptr, ptr) => bool} */
function packPresent(resources, descriptor, object, base) {
  const kind = descriptor.kind;
  const slot = base + descriptor.valueOffset;
  if (kind === NUMBER_KIND) {
    store(f64, slot, 0, PyFloat_AsDouble(object));
    if (load(f64, slot) !== -1.0 || PyErr_Occurred() === 0) return true;
    PyErr_Clear();
    return packSimplified(resources, descriptor, object, base);
  }
  if (kind === BOOLEAN_KIND) {
    const truth = PyObject_IsTrue(object);
    store(u8, slot, 0, truth & 1);
    return truth >= 0;
  }
  const type = Py_TYPE(object);
  if (kind === DYNAMIC_KIND || (kind === STRING_KIND && type === addressOf(PyUnicode_Type))) {
    const encoded =
      kind === STRING_KIND ? encodeText(resources, object) : encodeDynamic(resources, descriptor.simplify, object);
    store(i64, slot, 0, encoded);
    return encoded !== 0;
  }
  if (kind === RECORD_KIND && type === addressOf(PyDict_Type)) return packRecord(resources, descriptor, object, base);
  if (kind === LIST_KIND && (type === addressOf(PyList_Type) || type === addressOf(PyTuple_Type))) {
    return packList(resources, descriptor, object, base);
  }
  if (kind === BIGINT_KIND && type === addressOf(PyLong_Type)) {
    const overflow = stackSlot(4);
    store(i64, slot, 0, PyLong_AsLongLongAndOverflow(object, overflow));
    if (load(i32, overflow) === 0) return true;
  }
  const index = kind === ENUMERATION_KIND ? PyDict_GetItem(descriptor.indices, object) : 0;
  if (index === 0) return packSimplified(resources, descriptor, object, base);
  store(i32, slot, 0, PyLong_AsSsize_t(index));
  return true;
}

/** The hook adds the value's position to the message, and raises it again. @type {(Descriptor, i64) => void} @cold */
function qualifyException(descriptor, index) {
  const operands = stackSlot(16);
  store(i64, operands, 0, takeException());
  store(i64, operands, 1, PyLong_FromLongLong(index));
  if (load(i64, operands, 1) !== 0) PyObject_Vectorcall(descriptor.qualify, operands, 2, 0);
  Py_DecRef(load(i64, operands, 0));
  Py_DecRef(load(i64, operands, 1));
}

/** `index` is the value's position in its list. @type {(ptr, Descriptor, ptr, ptr, i64) => bool} */
function packValue(resources, descriptor, object, base, index) {
  if (descriptor.isNullable !== 0 && object === addressOf(Py_None)) return true;
  if (descriptor.flagOffset >= 0) store(u8, base + descriptor.flagOffset, 0, 1);
  if (packPresent(resources, descriptor, object, base)) return true;
  qualifyException(descriptor, index);
  return false;
}

/** `hook` is the address of a Descriptor, as an int. @type {(ptr, ptr, ptr, ptr) => bool} */
export function packArgument(resources, hook, object, base) {
  return packValue(resources, PyLong_AsSsize_t(hook), object, base, 0);
}

/** @type {(ptr) => void} */
function releaseCapsule(capsule) {
  releaseResources(PyCapsule_GetPointer(capsule, 0));
}

/**
 * A METH_VARARGS function of a Descriptor's address, an object and a struct's address. Returns a capsule that owns
 * what the struct points to.
 * @type {(ptr, ptr) => ptr}
 */
export function packDeclared(self, values) {
  const resources = stackSlot(8);
  store(i64, resources, 0, 0);
  const base = PyLong_AsSsize_t(PyTuple_GetItem(values, 2));
  const isPacked = packArgument(resources, PyTuple_GetItem(values, 0), PyTuple_GetItem(values, 1), base);
  if (isPacked && load(i64, resources) === 0) return addressOf(Py_None);
  const capsule = isPacked ? PyCapsule_New(load(i64, resources), 0, addressOf(releaseCapsule)) : 0;
  if (capsule === 0) releaseResources(load(i64, resources));
  return capsule;
}

// Each `unpack` function reads from the struct at `base`, and returns a new reference, or 0 with an exception raised.

/** @type {(Descriptor, ptr, i64) => ptr} */
function unpackList(descriptor, block, count) {
  if (Py_EnterRecursiveCall(text(" while converting a value from JavaScript")) !== 0) return 0;
  let list = PyList_New(count);
  for (let i = 0; i < count && list !== 0; i++) {
    const item = unpackValue(descriptor.parts, block + i * descriptor.stride);
    if (item !== 0 && PyList_SetItem(list, i, item) === 0) continue;
    Py_DecRef(list);
    list = 0;
  }
  Py_LeaveRecursiveCall();
  return list;
}

/** @type {(Descriptor, ptr) => ptr} */
function unpackRecord(descriptor, base) {
  let dictionary = PyDict_New();
  for (let i = 0; i < descriptor.partCount && dictionary !== 0; i++) {
    const field = Descriptor(descriptor.parts + i * sizeOf(Descriptor));
    const item = unpackValue(field, base);
    if (item === addressOf(Py_None) && field.isOptional !== 0) continue;
    const isStored = item !== 0 && PyDict_SetItem(dictionary, field.name, item) === 0;
    Py_DecRef(item);
    if (isStored) continue;
    Py_DecRef(dictionary);
    dictionary = 0;
  }
  return dictionary;
}

/** None is immortal, so it needs no reference. @type {(Descriptor, ptr) => ptr} */
function unpackValue(descriptor, base) {
  const kind = descriptor.kind;
  const slot = base + descriptor.valueOffset;
  if (descriptor.flagOffset >= 0 && load(u8, base + descriptor.flagOffset) === 0) return addressOf(Py_None);
  if (kind === NUMBER_KIND) return PyFloat_FromDouble(load(f64, slot));
  if (kind === BOOLEAN_KIND) return PyBool_FromLong(load(u8, slot));
  if (kind === RECORD_KIND) return unpackRecord(descriptor, slot);
  if (kind === ENUMERATION_KIND) return callHookAndDrop(descriptor.restore, PyLong_FromLongLong(load(i32, slot)));
  const word = load(i64, slot);
  if (kind === BIGINT_KIND) return PyLong_FromLongLong(word);
  if (kind === STRING_KIND) return word === 0 ? addressOf(Py_None) : decodeText(word);
  if (kind === DYNAMIC_KIND) return word === 0 ? addressOf(Py_None) : decodeDynamic(descriptor.restore, word);
  const count = load(i64, base + descriptor.lengthOffset);
  if (kind === LIST_KIND) return unpackList(descriptor, word, count);
  return callHookAndDrop(descriptor.restore, PyBytes_FromStringAndSize(word, count * descriptor.stride));
}

/** A METH_VARARGS function of a Descriptor's address and a struct's. @type {(ptr, ptr) => ptr} */
export function unpackDeclared(self, values) {
  return unpackValue(PyLong_AsSsize_t(PyTuple_GetItem(values, 0)), PyLong_AsSsize_t(PyTuple_GetItem(values, 1)));
}

/** Unpacks an export's result, if any, and frees it by its ownership table. @type {(ptr, ptr, ptr) => ptr} */
export function returnDeclared(hook, base, table) {
  if (PyErr_Occurred() !== 0) return 0;
  const object = unpackValue(PyLong_AsSsize_t(hook), base);
  freeOwnedMemory(base, table);
  return object;
}
