// Parses character classes and class escapes into sets, with case variants added where the flag i applies.

import { concat, sliceString, stringsEqual } from "../string/strings.js";
import { applyCaseRules } from "../unicode/tables.js";
import { pushItem } from "../vectors.js";
import {
  addCaseVariants, addCharacter, addCharacters, addClassString, addRange, intersectSet, newCharacterSet, newClassString,
  newComplement, newRangeSet, newSetOfRanges, subtractSet, uniteSet,
} from "./character-sets.js";
import { getCanonicalizationRules } from "./matching.js";
import { IGNORE_CASE, UNICODE_SETS } from "./pattern.js";
import { findUnicodeProperty } from "./properties.js";
import {
  END_OF_PATTERN, acceptUnit, enterNesting, isAsciiDigit, isAsciiLetter, isOneOf, peekUnit, readCharacter,
  readCharacterEscape,
} from "./scanner.js";

const WHITE_SPACE_RANGES =
  "\t\r  \xa0\xa0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000\ufeff\ufeff";
const SET_SYNTAX_CHARACTERS = "()[]{}/-|";
const RESERVED_PUNCTUATORS = "&-!#%,:;<=>@`~";
const RESERVED_WHEN_DOUBLED = "&!#$%*+,.:;<=>?@^`~";

/**
 * Adds the case variants of the members if the flag i applies. Returns `set`.
 * @type {(PatternParser, CharacterSet) => CharacterSet}
 */
export function applyIgnoreCase(parser, set) {
  if ((parser.flags & IGNORE_CASE) !== 0) addCaseVariants(set, parser.isUnicode);
  return set;
}

/** @type {(PatternParser) => CharacterSet} */
export function newWordSet(parser) {
  return applyIgnoreCase(parser, newSetOfRanges("09AZ__az"));
}

/** @type {(PatternParser) => string} */
function readPropertyWord(parser) {
  const start = parser.index;
  for (let code = peekUnit(parser, 0); isAsciiLetter(code) || isAsciiDigit(code) || code === char("_");) {
    parser.index++;
    code = peekUnit(parser, 0);
  }
  return sliceString(parser.source, start, parser.index);
}

/** The set of `name=value`, or 0. @type {(PatternParser, string, string) => CharacterSet} */
function findPropertyValue(parser, name, value) {
  let prefix = "gc=";
  if (stringsEqual(name, "sc") || stringsEqual(name, "Script")) prefix = "sc=";
  else if (stringsEqual(name, "scx") || stringsEqual(name, "Script_Extensions")) prefix = "scx=";
  else if (!stringsEqual(name, "gc") && !stringsEqual(name, "General_Category")) return 0;
  return findUnicodeProperty(parser.characterProperties, concat(prefix, value));
}

/** Parses what follows `\p` or `\P`. @type {(PatternParser, bool) => CharacterSet} */
function parseProperty(parser, isNegated) {
  if (!acceptUnit(parser, char("{"))) throw syntaxError("Invalid property name");
  const isUnicodeSets = (parser.flags & UNICODE_SETS) !== 0;
  const name = readPropertyWord(parser);
  const hasValue = acceptUnit(parser, char("="));
  let set = hasValue
    ? findPropertyValue(parser, name, readPropertyWord(parser))
    : findPropertyValue(parser, "gc", name);
  if (set === 0 && !hasValue) set = findUnicodeProperty(parser.characterProperties, name);
  if (set === 0 && !hasValue && isUnicodeSets && !isNegated) set = findUnicodeProperty(parser.stringProperties, name);
  if (set === 0 || !acceptUnit(parser, char("}"))) throw syntaxError("Invalid property name");
  if (!isNegated) return applyIgnoreCase(parser, set);
  // The flags u and v differ in whether case folding precedes the complement.
  return isUnicodeSets ? newComplement(applyIgnoreCase(parser, set)) : applyIgnoreCase(parser, newComplement(set));
}

/**
 * Parses an escape such as `\d` or `\p{L}`, or consumes nothing and returns 0.
 * @type {(PatternParser) => CharacterSet}
 */
export function parseClassEscape(parser) {
  const letter = peekUnit(parser, 1);
  if (peekUnit(parser, 0) !== char("\\") || !isOneOf(letter, parser.isUnicode ? "dDsSwWpP" : "dDsSwW")) return 0;
  parser.index += 2;
  const isNegated = letter < char("a");
  const kind = letter | 0x20;
  if (kind === char("p")) return parseProperty(parser, isNegated);
  const set = kind === char("w") ? newWordSet(parser) : newSetOfRanges(kind === char("d") ? "09" : WHITE_SPACE_RANGES);
  return isNegated ? newComplement(set) : set;
}

/** @type {(PatternParser) => i64} */
function readClassCharacter(parser) {
  const code = readCharacter(parser, parser.isUnicode);
  if (code === END_OF_PATTERN) throw syntaxError("Unterminated character class");
  return code === char("\\") ? readCharacterEscape(parser, true) : code;
}

/** @type {(CharacterSet, i64, i64) => void} */
function addClassRange(set, first, last) {
  if (first > last) throw syntaxError("Range out of order in character class");
  addRange(set, first, last + 1);
}

/**
 * Adds one atom to `characters` or to `escapes`. Returns its code, or -1.
 * @type {(PatternParser, CharacterSet, CharacterSet) => i64}
 */
function parseClassAtom(parser, characters, escapes) {
  const escape = parseClassEscape(parser);
  if (escape !== 0) {
    addCharacters(escapes, escape);
    return -1;
  }
  const code = readClassCharacter(parser);
  addCharacter(characters, code);
  return code;
}

/** Parses the contents of a class and its `]`, without the flag v. @type {(PatternParser) => CharacterSet} */
function parseClassRanges(parser) {
  const characters = newCharacterSet();
  const escapes = newCharacterSet(); // These have their case variants already.
  while (!acceptUnit(parser, char("]"))) {
    const first = parseClassAtom(parser, characters, escapes);
    if (peekUnit(parser, 1) === char("]") || !acceptUnit(parser, char("-"))) continue;
    const last = parseClassAtom(parser, characters, escapes);
    if (first >= 0 && last >= 0) addClassRange(characters, first, last);
    else if (parser.isUnicode) throw syntaxError("Invalid character class");
    else addCharacter(characters, char("-"));
  }
  addCharacters(applyIgnoreCase(parser, characters), escapes);
  return characters;
}

/** Reads a character of a class with the flag v. @type {(PatternParser) => i64} */
function readSetCharacter(parser) {
  const code = peekUnit(parser, 0);
  const next = peekUnit(parser, 1);
  if (code === char("\\") && isOneOf(next, RESERVED_PUNCTUATORS)) {
    parser.index += 2;
    return next;
  }
  if (isOneOf(code, SET_SYNTAX_CHARACTERS)) throw syntaxError("Invalid character in character class");
  if (code === next && isOneOf(code, RESERVED_WHEN_DOUBLED))
    throw syntaxError("Invalid set operation in character class");
  return readClassCharacter(parser);
}

/** Parses what follows `\q`. @type {(PatternParser) => CharacterSet} */
function parseClassStrings(parser) {
  if (!acceptUnit(parser, char("{"))) throw syntaxError("Invalid escape");
  const set = newCharacterSet();
  do {
    const member = newClassString();
    while (!isOneOf(peekUnit(parser, 0), "|}")) {
      const code = readSetCharacter(parser);
      pushItem(
        member,
        (parser.flags & IGNORE_CASE) === 0 ? code : applyCaseRules(getCanonicalizationRules(true), code),
      );
    }
    addClassString(set, member);
  } while (readCharacter(parser, false) === char("|"));
  return applyIgnoreCase(parser, set);
}

/** Whether the next two code units are both `operator`. @type {(PatternParser, i64) => bool} */
function isAtSetOperator(parser, operator) {
  return peekUnit(parser, 0) === operator && peekUnit(parser, 1) === operator;
}

/** Parses an operand, or with `allowsRange` a range. @type {(PatternParser, bool) => CharacterSet} */
function parseSetOperand(parser, allowsRange) {
  if (acceptUnit(parser, char("["))) return parseClass(parser);
  if (peekUnit(parser, 0) === char("\\") && peekUnit(parser, 1) === char("q")) {
    parser.index += 2;
    return parseClassStrings(parser);
  }
  const escape = parseClassEscape(parser);
  if (escape !== 0) return escape;
  const first = readSetCharacter(parser);
  const set = newRangeSet(first, first + 1);
  if (allowsRange && !isAtSetOperator(parser, char("-")) && acceptUnit(parser, char("-"))) {
    addClassRange(set, first, readSetCharacter(parser));
    const isOperand = isAtSetOperator(parser, char("-")) || isAtSetOperator(parser, char("&"));
    if (isOperand) throw syntaxError("Invalid set operation in character class");
  }
  return applyIgnoreCase(parser, set);
}

/** Parses the contents of a class and its `]`, with the flag v. @type {(PatternParser) => CharacterSet} */
function parseSetExpression(parser) {
  if (acceptUnit(parser, char("]"))) return newCharacterSet();
  const set = parseSetOperand(parser, true);
  const operator = peekUnit(parser, 0);
  if (!isOneOf(operator, "&-") || !isAtSetOperator(parser, operator)) {
    while (!acceptUnit(parser, char("]"))) uniteSet(set, parseSetOperand(parser, true));
    return set;
  }
  while (!acceptUnit(parser, char("]"))) {
    const isValid = isAtSetOperator(parser, operator) && peekUnit(parser, 2) !== operator;
    if (!isValid) throw syntaxError("Invalid set operation in character class");
    parser.index += 2;
    const operand = parseSetOperand(parser, false);
    if (operator === char("&")) intersectSet(set, operand);
    else subtractSet(set, operand);
  }
  return set;
}

/** Parses what follows `[`. @type {(PatternParser) => CharacterSet} */
export function parseClass(parser) {
  enterNesting(parser);
  const isNegated = acceptUnit(parser, char("^"));
  const set = (parser.flags & UNICODE_SETS) === 0 ? parseClassRanges(parser) : parseSetExpression(parser);
  parser.depth--;
  if (isNegated && set.mayContainStrings) throw syntaxError("Negated character class may contain strings");
  return isNegated ? newComplement(set) : set;
}
