// Parses a pattern into a tree, by the grammar of ECMAScript and, without the flags u and v, of its Annex B.

import { allocate } from "../gc/heap.js";
import { indexOfCodeUnit } from "../string/string-search.js";
import { stringsEqual } from "../string/strings.js";
import { getItem } from "../vectors.js";
import { MODE_BACKWARD, MODE_CODE_POINTS, MODE_IGNORE_CASE, MODE_NEGATED } from "./bytecode.js";
import { newCharacterSet, newComplement, newRangeSet, newSetOfRanges } from "./character-sets.js";
import { applyIgnoreCase, newWordSet, parseClass, parseClassEscape } from "./classes.js";
import { factorAlternatives, newForwardRepeatNode } from "./factoring.js";
import {
  PatternNode, appendAlternative, appendTerm, newAnchorNode, newBackreferenceNode, newBoundaryNode, newGroupNode,
  newLineAnchorNode, newLookaroundNode, newRepeatNode, newSequenceNode, newSetNode, unwrapOnlyChild,
} from "./nodes.js";
import { DOT_ALL, FLAG_LETTERS, IGNORE_CASE, MULTILINE, UNBOUNDED, UNICODE_SETS } from "./pattern.js";
import {
  END_OF_PATTERN, acceptUnit, enterNesting, isOneOf, peekUnit, readCharacter, readCharacterEscape, readDigits,
  readGroupName,
} from "./scanner.js";

const MAX_GROUP_COUNT = 32767;
const LINE_TERMINATOR_RANGES = "\n\n\r\r\u2028\u2029";

/** The groups in (groupsBefore, groupsBeforeAlternative] belong to its earlier alternatives. */
export class OpenDisjunction {
  outer = OpenDisjunction;
  groupsBefore = i64;
  groupsBeforeAlternative = i64;
}

class Quantifier {
  minCount = i64;
  maxCount = i64;
}

/** The bit of a flag letter, or 0. @type {(i64) => i64} */
export function getFlagBit(letter) {
  return isOneOf(letter, FLAG_LETTERS) ? 1 << indexOfCodeUnit(FLAG_LETTERS, letter, 0, FLAG_LETTERS.length) : 0;
}

/** The meaning of `\1` and `\k` depends on later groups, so they are counted first. @type {(PatternParser) => void} */
function scanGroups(parser) {
  let classDepth = 0;
  let hasNames = false;
  for (let code = readCharacter(parser, false); code !== END_OF_PATTERN; code = readCharacter(parser, false)) {
    if (code === char("\\")) {
      parser.index++;
    } else if (code === char("[")) {
      classDepth = (parser.flags & UNICODE_SETS) === 0 ? 1 : classDepth + 1;
    } else if (code === char("]")) {
      classDepth = max(classDepth - 1, 0);
    } else if (code === char("(") && classDepth === 0) {
      const hasPrefix = peekUnit(parser, 0) === char("?");
      const isNamed = hasPrefix && peekUnit(parser, 1) === char("<") && !isOneOf(peekUnit(parser, 2), "=!");
      if (isNamed || !hasPrefix) parser.totalGroupCount++;
      hasNames ||= isNamed;
    }
  }
  if (parser.totalGroupCount > MAX_GROUP_COUNT) throw syntaxError("Too many captures");
  if (hasNames) parser.groupNames = allocate(8 * (parser.totalGroupCount + 1));
  parser.index = 0;
}

/** The last group up to `limit` that is called `name`, or 0. @type {(ptr, string, i64) => i64} */
export function findNamedGroup(groupNames, name, limit) {
  for (let group = groupNames === 0 ? 0 : limit; group > 0; group--) {
    const other = load(i64, groupNames, group);
    if (other !== 0 && stringsEqual(other, name)) return group;
  }
  return 0;
}

/**
 * Names the next group. Two groups may share a name only across alternatives.
 * @type {(PatternParser, string) => void}
 */
function declareGroupName(parser, name) {
  const earlier = findNamedGroup(parser.groupNames, name, parser.groupCount);
  if (earlier !== 0) {
    let disjunction = parser.disjunction;
    while (earlier <= disjunction.groupsBefore) disjunction = disjunction.outer;
    if (earlier > disjunction.groupsBeforeAlternative) throw syntaxError("Duplicate capture group name");
  }
  store(i64, parser.groupNames, parser.groupCount + 1, name);
}

/** Parses a group's disjunction and its `)`. @type {(PatternParser) => PatternNode} */
function parseGroupBody(parser) {
  enterNesting(parser);
  const body = parseDisjunction(parser);
  if (!acceptUnit(parser, char(")"))) throw syntaxError("Unterminated group");
  parser.depth--;
  return body;
}

/**
 * Parses what follows `(?` in a group that does not capture: `:`, or modifiers first.
 * @type {(PatternParser) => PatternNode}
 */
function parseModifiedGroup(parser) {
  const outerFlags = parser.flags;
  let modified = 0;
  let isRemoving = false;
  for (let code = readCharacter(parser, false); code !== char(":"); code = readCharacter(parser, false)) {
    if (code === char("-") && !isRemoving) {
      isRemoving = true;
      continue;
    }
    const flag = getFlagBit(code) & (IGNORE_CASE | MULTILINE | DOT_ALL);
    if (flag === 0) throw syntaxError("Invalid group");
    if ((modified & flag) !== 0) throw syntaxError("Repeated flag in flag group");
    modified |= flag;
    parser.flags = isRemoving ? parser.flags & ~flag : parser.flags | flag;
  }
  if (isRemoving && modified === 0) throw syntaxError("Invalid flag group");
  const body = parseGroupBody(parser);
  parser.flags = outerFlags;
  return body;
}

/** Parses what follows `(`, unless it is a lookaround. @type {(PatternParser) => PatternNode} */
function parseGroup(parser) {
  if (acceptUnit(parser, char("?"))) {
    if (!acceptUnit(parser, char("<"))) return parseModifiedGroup(parser);
    declareGroupName(parser, readGroupName(parser));
  }
  const group = ++parser.groupCount;
  return newGroupNode(parseGroupBody(parser), group);
}

/** @type {(PatternParser, i64) => PatternNode} */
function newCharacterNode(parser, code) {
  return newSetNode(applyIgnoreCase(parser, newRangeSet(code, code + 1)), parser.isUnicode);
}

/** @type {(PatternParser, PatternNode) => PatternNode} */
function finishAlternation(parser, alternation) {
  if (alternation.firstChild === alternation.lastChild || parser.isBackward) return unwrapOnlyChild(alternation);
  return factorAlternatives(alternation, 0);
}

/**
 * A class matches its longest string first, and the empty string last.
 * @type {(PatternParser, CharacterSet) => PatternNode}
 */
function newClassNode(parser, set) {
  let alternation = PatternNode(0);
  let length = UNBOUNDED;
  while (length >= 0) {
    let nextLength = length > 1 ? 1 : -1;
    if (length === 1) alternation = appendAlternative(alternation, newSetNode(set, parser.isUnicode));
    for (let member = set.strings; member !== 0; member = member.next) {
      if (member.count < length) nextLength = max(nextLength, member.count);
      if (member.count !== length) continue;
      const sequence = newSequenceNode();
      for (let i = 0; i < length; i++) appendTerm(sequence, newCharacterNode(parser, getItem(member, i)));
      alternation = appendAlternative(alternation, sequence);
    }
    length = nextLength;
  }
  return finishAlternation(parser, alternation);
}

/**
 * Parses what follows a backslash as a backreference, or consumes nothing and returns 0.
 * @type {(PatternParser) => PatternNode}
 */
function parseBackreference(parser) {
  const start = parser.index;
  const mode = ((parser.flags & IGNORE_CASE) === 0 ? 0 : MODE_IGNORE_CASE) | (parser.isUnicode ? MODE_CODE_POINTS : 0);
  if ((parser.isUnicode || parser.groupNames !== 0) && acceptUnit(parser, char("k"))) {
    if (!acceptUnit(parser, char("<"))) throw syntaxError("Invalid named reference");
    const node = newBackreferenceNode(0, readGroupName(parser), mode);
    node.firstChild = parser.namedReferences;
    parser.namedReferences = node;
    return node;
  }
  const group = peekUnit(parser, 0) === char("0") ? -1 : readDigits(parser, 10, UNBOUNDED);
  if (group > 0 && group <= parser.totalGroupCount) return newBackreferenceNode(group, 0, mode);
  parser.index = start;
  return 0;
}

/**
 * Parses a quantifier without its `?`, or consumes nothing and returns false.
 * @type {(PatternParser, Quantifier) => bool}
 */
function parseQuantifier(parser, quantifier) {
  const start = parser.index;
  const code = readCharacter(parser, false);
  if (code === char("*") || code === char("+") || code === char("?")) {
    quantifier.minCount = i64(code === char("+"));
    quantifier.maxCount = code === char("?") ? 1 : UNBOUNDED;
    return true;
  }
  if (code === char("{")) {
    quantifier.minCount = readDigits(parser, 10, UNBOUNDED);
    const maxCount = acceptUnit(parser, char(",")) ? readDigits(parser, 10, UNBOUNDED) : quantifier.minCount;
    quantifier.maxCount = maxCount < 0 ? UNBOUNDED : maxCount;
    if (quantifier.minCount >= 0 && acceptUnit(parser, char("}"))) return true;
  }
  parser.index = start;
  return false;
}

/** @type {(PatternParser, PatternNode) => PatternNode} */
function parseRepetition(parser, atom) {
  const quantifier = Quantifier(stackSlot(sizeOf(Quantifier)));
  if (!parseQuantifier(parser, quantifier)) {
    if (parser.isUnicode && peekUnit(parser, 0) === char("{")) throw syntaxError("Incomplete quantifier");
    return atom;
  }
  if (quantifier.minCount > quantifier.maxCount) throw syntaxError("numbers out of order in {} quantifier");
  const isGreedy = !acceptUnit(parser, char("?"));
  if (parser.isBackward) return newRepeatNode(atom, quantifier.minCount, quantifier.maxCount, isGreedy);
  return newForwardRepeatNode(atom, quantifier.minCount, quantifier.maxCount, isGreedy);
}

/** @type {(PatternParser) => PatternNode} */
function parseAtom(parser) {
  if (parseQuantifier(parser, stackSlot(sizeOf(Quantifier)))) throw syntaxError("Nothing to repeat");
  const escape = parseClassEscape(parser);
  if (escape !== 0) return newClassNode(parser, escape);
  const code = readCharacter(parser, parser.isUnicode);
  switch (code) {
    case char("("):
      return parseGroup(parser);
    case char("["):
      return newClassNode(parser, parseClass(parser));
    case char("."): {
      const excluded = (parser.flags & DOT_ALL) === 0 ? newSetOfRanges(LINE_TERMINATOR_RANGES) : newCharacterSet();
      return newSetNode(newComplement(excluded), parser.isUnicode);
    }
    case char("\\"): {
      const reference = parseBackreference(parser);
      parser.hasBackreferences ||= reference !== 0;
      return reference === 0 ? newCharacterNode(parser, readCharacterEscape(parser, false)) : reference;
    }
    case char("{"):
    case char("}"):
    case char("]"):
      if (parser.isUnicode) throw syntaxError("Lone quantifier brackets");
  }
  return newCharacterNode(parser, code);
}

/** @type {(PatternParser) => PatternNode} */
function parseTerm(parser) {
  const code = peekUnit(parser, 0);
  const next = peekUnit(parser, 1);
  if (code === char("^") || code === char("$")) {
    parser.index++;
    if ((parser.flags & MULTILINE) === 0) return newAnchorNode(code === char("^"));
    return newLineAnchorNode(newComplement(newSetOfRanges(LINE_TERMINATOR_RANGES)), code === char("^"));
  }
  if (code === char("\\") && isOneOf(next, "bB")) {
    parser.index += 2;
    return newBoundaryNode(newWordSet(parser), next === char("B") ? MODE_NEGATED : 0);
  }
  if (code === char("(") && next === char("?")) {
    const isBehind = peekUnit(parser, 2) === char("<");
    const sign = peekUnit(parser, 2 + i64(isBehind));
    if (isOneOf(sign, "=!")) {
      parser.index += 3 + i64(isBehind);
      const mode = (isBehind ? MODE_BACKWARD : 0) | (sign === char("!") ? MODE_NEGATED : 0);
      const wasBackward = parser.isBackward;
      parser.isBackward = isBehind;
      const lookaround = newLookaroundNode(parseGroupBody(parser), mode);
      parser.isBackward = wasBackward;
      return isBehind || parser.isUnicode ? lookaround : parseRepetition(parser, lookaround);
    }
  }
  return parseRepetition(parser, parseAtom(parser));
}

/** @type {(PatternParser) => PatternNode} */
function parseDisjunction(parser) {
  const disjunction = OpenDisjunction(stackSlot(sizeOf(OpenDisjunction)));
  disjunction.outer = parser.disjunction;
  disjunction.groupsBefore = parser.groupCount;
  parser.disjunction = disjunction;
  let alternation = PatternNode(0);
  do {
    disjunction.groupsBeforeAlternative = parser.groupCount;
    const sequence = newSequenceNode();
    for (let code = peekUnit(parser, 0); code !== END_OF_PATTERN && code !== char("|") && code !== char(")");) {
      appendTerm(sequence, parseTerm(parser));
      code = peekUnit(parser, 0);
    }
    alternation = appendAlternative(alternation, unwrapOnlyChild(sequence));
  } while (acceptUnit(parser, char("|")));
  parser.disjunction = disjunction.outer;
  return finishAlternation(parser, alternation);
}

/** Throws a SyntaxError if the pattern is malformed. @type {(PatternParser) => PatternNode} */
export function parsePattern(parser) {
  scanGroups(parser);
  const tree = parseDisjunction(parser);
  if (peekUnit(parser, 0) !== END_OF_PATTERN) throw syntaxError("Unmatched ')'");
  for (let reference = parser.namedReferences; reference !== 0; reference = reference.firstChild) {
    const group = findNamedGroup(parser.groupNames, reference.name, parser.groupCount);
    if (group === 0) throw syntaxError("Invalid named capture referenced");
  }
  return tree;
}
