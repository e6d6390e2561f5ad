// What converted arguments need until the call returns: blocks from `malloc`, and references to Python's objects.
// A parameter `resources` is the address of a list's head.

import { free } from "../../runtime/core/host/platform.js";
import { Py_DecRef } from "./cpython.js";

/** The start of a block. */
export class Resource {
  next = Resource;
  /** A reference, or 0. */
  object = ptr;
}

/** Takes the block and the reference. Returns the rest of the block. @type {(ptr, Resource, ptr) => ptr} */
export function addResource(resources, resource, object) {
  resource.next = load(i64, resources);
  resource.object = object;
  store(i64, resources, 0, resource);
  return resource + sizeOf(Resource);
}

/** @type {(Resource) => void} */
export function releaseResources(first) {
  let resource = first;
  while (resource !== 0) {
    const next = resource.next;
    if (resource.object !== 0) Py_DecRef(resource.object);
    free(resource);
    resource = next;
  }
}
