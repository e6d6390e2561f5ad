// RegExp. Each method takes a direct path if its receiver is unmodified, which inference can usually prove.

import { OBJECT, construct, isKind, ownFlags, prototypeOf, toString, typeError } from "jsvm:intrinsics";
import { toLength, toMaxCount } from "../../conversions.js";
import {
  executePattern, getGroupEnd, getGroupStart, hasAddedProperties, sliceGroup,
} from "../../core/regexp/execution.js";
import {
  DOT_ALL, EITHER_UNICODE, GLOBAL, HAS_INDICES, IGNORE_CASE, MULTILINE, STICKY, UNICODE, UNICODE_SETS, getGroupCount,
  getPatternSource, hasPatternFlag,
} from "../../core/regexp/pattern.js";
import { sliceString } from "../../core/string/strings.js";
import { getSpeciesConstructor } from "../array/species.js";
import { Symbol } from "../object/symbol.js";
import { compileSource, createRegExp } from "./compilation.js";
import { matchDirectly, replaceWithFunction, replaceWithTemplate, splitDirectly } from "./direct-methods.js";
import { escapeSource, escapeText } from "./escaping.js";
import {
  executeBuiltin, executeMethod, hasFlagLetter, hasUnicodeFlag, matchGenerically, replaceGenerically, searchGenerically,
  splitGenerically,
} from "./generic-methods.js";
import { iterateMatches } from "./match-iterator.js";
import {
  MAY_DESCRIBE_GROUPS, PATTERN, allocateRegExp, getLastSubject, getLegacyInput, getPattern, isRegExpObject,
  matchAtLastIndex, recordMatch, repeatLastMatch, setLegacyInput,
} from "./state.js";

/** @callable @inline */
export class RegExp {
  constructor(pattern, flags) {
    if (typeof pattern === "string" && (flags === undefined || typeof flags === "string")) {
      return createRegExp(getInstancePrototype(new.target), pattern, flags ?? "");
    }
    return constructFromValues(new.target, pattern, flags);
  }

  exec(string) {
    getPattern(this);
    return executeBuiltin(this, toString(string));
  }

  get dotAll() { return getFlag(this, DOT_ALL); }

  get flags() {
    requireReceiver(this);
    return (
      (this.hasIndices ? "d" : "") +
      (this.global ? "g" : "") +
      (this.ignoreCase ? "i" : "") +
      (this.multiline ? "m" : "") +
      (this.dotAll ? "s" : "") +
      (this.unicode ? "u" : "") +
      (this.unicodeSets ? "v" : "") +
      (this.sticky ? "y" : "")
    );
  }

  get global() { return getFlag(this, GLOBAL); }
  get hasIndices() { return getFlag(this, HAS_INDICES); }
  get ignoreCase() { return getFlag(this, IGNORE_CASE); }
  get multiline() { return getFlag(this, MULTILINE); }

  get source() {
    return escapeSource(this === RegExp.prototype ? "" : getPatternSource(getPattern(this)));
  }

  get sticky() { return getFlag(this, STICKY); }
  get unicode() { return getFlag(this, UNICODE); }
  get unicodeSets() { return getFlag(this, UNICODE_SETS); }

  compile(pattern, flags) {
    getPattern(this);
    if (isRegExpObject(pattern)) {
      if (flags !== undefined) throw typeError("Cannot supply flags when constructing one RegExp from another");
      this[PATTERN] = pattern[PATTERN];
    } else {
      this[PATTERN] = compileSource(toOptionalString(pattern), toOptionalString(flags));
    }
    this[MAY_DESCRIBE_GROUPS] = true;
    this.lastIndex = 0;
    return this;
  }

  toString() {
    requireReceiver(this);
    return `/${this.source}/${this.flags}`;
  }

  test(string) {
    requireReceiver(this);
    const subject = toString(string);
    const exec = this.exec;
    if (exec === BUILTIN_EXEC && PATTERN in this) return matchAtLastIndex(this, subject);
    return executeMethod(this, exec, subject) !== null;
  }

  [Symbol.match](string) {
    requireReceiver(this);
    const subject = toString(string);
    return isUnmodified(this) ? matchDirectly(this, subject) : matchGenerically(this, subject);
  }

  [Symbol.matchAll](string) {
    requireReceiver(this);
    const subject = toString(string);
    const constructor = getSpeciesConstructor(this, RegExp);
    if (constructor === RegExp && isUnmodified(this)) {
      const pattern = this[PATTERN];
      const copy = allocateRegExp(RegExp.prototype, pattern, this[MAY_DESCRIBE_GROUPS]);
      copy.lastIndex = toLength(this.lastIndex);
      return iterateMatches(copy, subject, hasPatternFlag(pattern, GLOBAL), hasPatternFlag(pattern, EITHER_UNICODE));
    }
    const flags = toString(this.flags);
    const matcher = construct(constructor, constructor, this, flags);
    matcher.lastIndex = toLength(this.lastIndex);
    return iterateMatches(matcher, subject, hasFlagLetter(flags, "g"), hasUnicodeFlag(flags));
  }

  [Symbol.replace](string, replaceValue) {
    requireReceiver(this);
    const subject = toString(string);
    if (typeof replaceValue === "function") {
      if (isUnmodified(this)) return replaceWithFunction(this, subject, replaceValue);
      return replaceGenerically(this, subject, replaceValue);
    }
    const template = toString(replaceValue);
    return isUnmodified(this)
      ? replaceWithTemplate(this, subject, template)
      : replaceGenerically(this, subject, template);
  }

  [Symbol.search](string) {
    requireReceiver(this);
    const subject = toString(string);
    if (!isUnmodified(this)) return searchGenerically(this, subject);
    const pattern = this[PATTERN];
    if (!executePattern(pattern, subject, 0, hasPatternFlag(pattern, STICKY))) return -1;
    recordMatch(pattern, subject);
    return getGroupStart(0);
  }

  [Symbol.split](string, limit) {
    requireReceiver(this);
    const subject = toString(string);
    const constructor = getSpeciesConstructor(this, RegExp);
    if (constructor !== RegExp || !isUnmodified(this)) return splitGenerically(this, constructor, subject, limit);
    const pattern = this[PATTERN];
    return splitDirectly(pattern, subject, toMaxCount(limit));
  }

  static get input() { return getLegacyInput(); }
  static set input(value) { setLegacyInput(toString(value)); }
  static get $_() { return getLegacyInput(); }
  static set $_(value) { setLegacyInput(toString(value)); }
  static get lastMatch() { return getLastCapture(0); }
  static set lastMatch(value) {}
  static get "$&"() { return getLastCapture(0); }
  static set "$&"(value) {}
  static get lastParen() { return getLastParenthesis(); }
  static set lastParen(value) {}
  static get "$+"() { return getLastParenthesis(); }
  static set "$+"(value) {}
  static get leftContext() { return getLeftContext(); }
  static set leftContext(value) {}
  static get "$`"() { return getLeftContext(); }
  static set "$`"(value) {}
  static get rightContext() { return getRightContext(); }
  static set rightContext(value) {}
  static get "$'"() { return getRightContext(); }
  static set "$'"(value) {}
  static get $1() { return getLastCapture(1); }
  static set $1(value) {}
  static get $2() { return getLastCapture(2); }
  static set $2(value) {}
  static get $3() { return getLastCapture(3); }
  static set $3(value) {}
  static get $4() { return getLastCapture(4); }
  static set $4(value) {}
  static get $5() { return getLastCapture(5); }
  static set $5(value) {}
  static get $6() { return getLastCapture(6); }
  static set $6(value) {}
  static get $7() { return getLastCapture(7); }
  static set $7(value) {}
  static get $8() { return getLastCapture(8); }
  static set $8(value) {}
  static get $9() { return getLastCapture(9); }
  static set $9(value) {}

  static escape(text) {
    if (typeof text !== "string") throw typeError("The argument of RegExp.escape must be a string");
    return escapeText(text);
  }

  static get [Symbol.species]() {
    return this;
  }
}

// Top-level constants are evaluated at compile time, so this is the original method.
const BUILTIN_EXEC = RegExp.prototype.exec;

/** The object of a literal. */
export function createRegExpLiteral(pattern, mayDescribeGroups) {
  return allocateRegExp(RegExp.prototype, pattern, mayDescribeGroups);
}

/** The standard's RegExpCreate, for the String methods. @inline */
export function createRegExpFromValue(pattern, flags) {
  return createRegExp(RegExp.prototype, toOptionalString(pattern), flags);
}

/** The standard's IsRegExp. */
export function isRegExp(value) {
  if (!isKind(value, OBJECT)) return false;
  const matcher = value[Symbol.match];
  return matcher === undefined ? PATTERN in value : !!matcher;
}

function toOptionalString(value) {
  return value === undefined ? "" : toString(value);
}

function getInstancePrototype(newTarget) {
  const prototype = newTarget?.prototype;
  return isKind(prototype, OBJECT) ? prototype : RegExp.prototype;
}

function constructFromValues(newTarget, pattern, flags) {
  const isPatternRegExp = isRegExp(pattern);
  if (newTarget === undefined && isPatternRegExp && flags === undefined && pattern.constructor === RegExp)
    return pattern;
  let source = pattern;
  let letters = flags;
  if (isRegExpObject(pattern)) {
    const compiled = pattern[PATTERN];
    if (flags === undefined)
      return allocateRegExp(getInstancePrototype(newTarget), compiled, pattern[MAY_DESCRIBE_GROUPS]);
    source = getPatternSource(compiled);
  } else if (isPatternRegExp) {
    source = pattern.source;
    if (flags === undefined) letters = pattern.flags;
  }
  const prototype = getInstancePrototype(newTarget);
  return allocateRegExp(prototype, compileSource(toOptionalString(source), toOptionalString(letters)), true);
}

function requireReceiver(value) {
  if (!isKind(value, OBJECT)) throw typeError("RegExp.prototype method called on a primitive");
}

function getFlag(regexp, mask) {
  return regexp === RegExp.prototype ? undefined : hasPatternFlag(getPattern(regexp), mask);
}

/** Whether the properties that the Symbol methods read are the built-in ones. */
function isUnmodified(regexp) {
  if (!(PATTERN in regexp) || prototypeOf(regexp) !== RegExp.prototype) return false;
  // Where inference can't rule out overrides, counting the properties is quicker than searching for each.
  if (hasAddedProperties(regexp) && hasOwnOverride(regexp)) return false;
  return regexp.exec === BUILTIN_EXEC;
}

/** @cold */
function hasOwnOverride(regexp) {
  return (
    ownFlags(regexp, "exec") >= 0 ||
    ownFlags(regexp, "flags") >= 0 ||
    ownFlags(regexp, "global") >= 0 ||
    ownFlags(regexp, "unicode") >= 0 ||
    ownFlags(regexp, "unicodeSets") >= 0 ||
    ownFlags(regexp, "sticky") >= 0 ||
    ownFlags(regexp, Symbol.match) >= 0
  );
}

function getLastCapture(group) {
  const pattern = repeatLastMatch();
  return pattern === undefined || group > getGroupCount(pattern) ? "" : sliceGroup(getLastSubject(), group);
}

function getLastParenthesis() {
  const pattern = repeatLastMatch();
  return pattern === undefined || getGroupCount(pattern) === 0
    ? ""
    : sliceGroup(getLastSubject(), getGroupCount(pattern));
}

function getLeftContext() {
  return repeatLastMatch() === undefined ? "" : sliceString(getLastSubject(), 0, getGroupStart(0));
}

function getRightContext() {
  const subject = getLastSubject();
  return repeatLastMatch() === undefined ? "" : sliceString(subject, getGroupEnd(0), subject.length);
}
