// What the compiler calls for modules: namespace objects, CommonJS's `module` and `require`, and `import()`.

import { CONFIGURABLE, NULLISH, WRITABLE, call, define, defineAccessor, isKind, keep, trap } from "jsvm:intrinsics";
import { IS_NAMESPACE } from "./builtins/object/descriptors.js";
import { enqueueTask } from "./builtins/promise/jobs.js";
import { Promise } from "./builtins/promise/promise.js";

/** @inline */
export function markNamespace(namespace) {
  define(namespace, Symbol.toStringTag, "Module", 0);
  define(namespace, IS_NAMESPACE, true, 0);
}

/** A named export of a CommonJS module. @inline */
export function getOwnExport(exports, name) {
  if (isKind(exports, NULLISH) || !Object.hasOwn(exports, name)) return undefined;
  try {
    return exports[name];
  } catch {
    return undefined;
  }
}

/** @inline */
export function newModule(id, path, exports, filename, parent, require) {
  const module = { id, path, exports, filename, loaded: false, children: [], paths: [] };
  define(module, "parent", parent, CONFIGURABLE | WRITABLE);
  define(module, "require", require, CONFIGURABLE | WRITABLE);
  if (!isKind(parent, NULLISH)) addChildModule(parent, module);
  return module;
}

export function addChildModule(parent, child) {
  if (!call(Array.prototype.includes, parent.children, child)) call(Array.prototype.push, parent.children, child);
}

/** @inline */
export function markModuleLoaded(module) {
  module.loaded = true;
}

/** @name resolve */
function resolveComputedName() {
  trap("resolving a computed module name");
}

function getRequireCache() {
  trap("require.cache");
}

/** @inline */
export function defineRequireProperties(require, main) {
  require.resolve = resolveComputedName;
  require.main = main;
  defineAccessor(require, "cache", getRequireCache, keep, CONFIGURABLE);
}

/** @inline */
export function newImportMeta(dirname, filename, main, url) {
  return { __proto__: null, dirname, filename, main, resolve: resolveComputedName, url };
}

/** `load` evaluates the module and returns its namespace. In Node that follows file I/O, and so all jobs. @inline */
export function importModule(load) {
  return new Promise(enqueueTask).then(load);
}

export function newMissingModuleError(specifier, code) {
  const error = new Error(`Cannot find module '${specifier}'`);
  error.code = code;
  return error;
}

/** `listing` has the entries of `directory`, each up to its first dot, between slashes. @shared */
export function throwIfModuleMissing(specifier, directory, listing) {
  if (typeof specifier !== "string" || !specifier.startsWith(directory)) return;
  let end = directory.length;
  while (end < specifier.length && specifier[end] !== "." && specifier[end] !== "/") end++;
  if (!listing.includes(`/${specifier.slice(directory.length, end)}/`)) {
    throw newMissingModuleError(specifier, "MODULE_NOT_FOUND");
  }
}
