// Finds the compiled pattern for a source text and flags. Only a pattern that is not a constant links the compiler.

import {
  compileDynamicPattern, getStaticPattern, isStaticPattern, parsePatternFlags,
} from "../../core/regexp/compiler.js";
import { getCharacterProperties, getStringProperties } from "../../core/regexp/properties.js";
import { indexOfString } from "../../core/string/string-search.js";
import { SyntaxError } from "../object/errors.js";
import { allocateRegExp } from "./state.js";

/** `source` and `flags` are strings. @inline */
export function createRegExp(prototype, source, flags) {
  if (isStaticPattern(source, flags)) {
    return allocateRegExp(prototype, getStaticPattern(source, flags), mayDescribeGroups(source, flags));
  }
  return allocateRegExp(prototype, compileSource(source, flags), true);
}

/** @inline */
function mayDescribeGroups(source, flags) {
  return indexOfString(flags, "d", 0) >= 0 || indexOfString(source, "(?<", 0) >= 0;
}

/** Inference drops the tables of properties unless some call may have the flags that use them. @shared */
export function compileSource(source, flags) {
  const flagBits = parsePatternFlags(flags);
  if (flagBits < 0) throw new SyntaxError(`Invalid flags supplied to RegExp constructor '${flags}'`);
  const hasSets = indexOfString(flags, "v", 0) >= 0;
  const characterProperties = hasSets || indexOfString(flags, "u", 0) >= 0 ? getCharacterProperties() : "";
  try {
    return compileDynamicPattern(source, flagBits, characterProperties, hasSets ? getStringProperties() : "");
  } catch (error) {
    throw new SyntaxError(`Invalid regular expression: /${source}/${flags}: ${error.message}`);
  }
}
