// The syntax tree of a pattern. Each constructor derives a node's attributes from those of its children.

import { allocate } from "../gc/heap.js";
import { getItem } from "../vectors.js";
import { MODE_BACKWARD, MODE_CODE_POINTS, MODE_NEGATED } from "./bytecode.js";
import {
  CODE_POINT_COUNT, addCharacters, countCharacters, newComplement, newRangeSet, overlapsRange,
} from "./character-sets.js";
import {
  CODE_UNIT_COUNT, EMPTY_FILTER, END_FILTER, FIRST_SURROGATE, SURROGATE_END, UNIVERSAL_FILTER, newSetFilter,
  uniteFilters,
} from "./filters.js";
import { UNBOUNDED } from "./pattern.js";

export const NODE_SEQUENCE = 0;
export const NODE_ALTERNATION = 1;
export const NODE_SET = 2;
export const NODE_GROUP = 3;
export const NODE_REPEAT = 4;
export const NODE_LOOKAROUND = 5;
/** A lookaround whose body is one code unit. */
export const NODE_PEEK = 6;
export const NODE_BOUNDARY = 7;
export const NODE_START = 8;
export const NODE_END = 9;
export const NODE_BACKREFERENCE = 10;

export class PatternNode {
  firstChild = PatternNode;
  lastChild = PatternNode;
  next = PatternNode;
  previous = PatternNode;
  set = CharacterSet;
  /** For a backreference by name; otherwise 0. */
  name = string;
  /** The code units that can be next when the node starts to match forward. */
  first = Filter;
  /** Scratch space of the emitter: the filter of what follows a term, or of the later alternatives. */
  rest = Filter;
  kind = i32;
  /** The MODE_ bits of bytecode.js. */
  mode = i32;
  group = i32;
  minCount = i32;
  maxCount = i32;
  /** Bounds on the number of code units consumed. */
  minLength = i32;
  maxLength = i32;
  isGreedy = bool;
  /** It may also match when the next code unit is not in `first`, and then consumes nothing. */
  isTransparent = bool;
  alwaysMatches = bool;
  hasGroups = bool;
  isAnchoredAtStart = bool;
  /** It matches only at the start of the subject or of a line. */
  isAnchoredAtLine = bool;
  isAnchoredAtEnd = bool;
}

/** A node that consumes nothing and does not constrain the next code unit. @type {(i64, i64) => PatternNode} */
function newPatternNode(kind, mode) {
  const node = PatternNode(allocate(sizeOf(PatternNode)));
  node.kind = kind;
  node.mode = mode;
  node.first = EMPTY_FILTER;
  node.isTransparent = true;
  return node;
}

/** @type {(PatternNode, PatternNode) => void} */
function linkChild(parent, child) {
  child.previous = parent.lastChild;
  if (child.previous === 0) parent.firstChild = child;
  else child.previous.next = child;
  parent.lastChild = child;
  parent.hasGroups ||= child.hasGroups;
}

/** A parent of `child` that has all its attributes. @type {(i64, PatternNode) => PatternNode} */
function newParentNode(kind, child) {
  const node = newPatternNode(kind, 0);
  linkChild(node, child);
  node.first = child.first;
  node.minLength = child.minLength;
  node.maxLength = child.maxLength;
  node.isTransparent = child.isTransparent;
  node.alwaysMatches = child.alwaysMatches;
  node.isAnchoredAtStart = child.isAnchoredAtStart;
  node.isAnchoredAtLine = child.isAnchoredAtLine;
  node.isAnchoredAtEnd = child.isAnchoredAtEnd;
  return node;
}

/** @type {() => PatternNode} */
export function newSequenceNode() {
  const node = newPatternNode(NODE_SEQUENCE, 0);
  node.alwaysMatches = true;
  return node;
}

/** Whether `node` is a sequence of two sets, as a surrogate pair is. @type {(PatternNode) => bool} */
function isPairOfSets(node) {
  if (node.kind !== NODE_SEQUENCE || node.firstChild === 0 || node.firstChild.next !== node.lastChild) return false;
  return node.firstChild.kind === NODE_SET && node.lastChild.kind === NODE_SET;
}

/** @type {(PatternNode, PatternNode) => void} */
export function appendTerm(sequence, term) {
  if (isPairOfSets(term)) {
    // As separate terms, they can be factored out of alternatives.
    appendTerm(sequence, term.firstChild);
    appendTerm(sequence, term.lastChild);
    return;
  }
  linkChild(sequence, term);
  if (sequence.isTransparent) sequence.first = uniteFilters(sequence.first, term.first);
  sequence.isTransparent &&= term.isTransparent;
  sequence.alwaysMatches &&= term.alwaysMatches;
  sequence.isAnchoredAtStart ||= sequence.maxLength === 0 && term.isAnchoredAtStart;
  sequence.isAnchoredAtLine ||= sequence.maxLength === 0 && term.isAnchoredAtLine;
  sequence.isAnchoredAtEnd = term.isAnchoredAtEnd || (sequence.isAnchoredAtEnd && term.maxLength === 0);
  sequence.minLength = min(sequence.minLength + term.minLength, UNBOUNDED);
  sequence.maxLength = min(sequence.maxLength + term.maxLength, UNBOUNDED);
}

/** The only child of a sequence or an alternation, or else the node itself. @type {(PatternNode) => PatternNode} */
export function unwrapOnlyChild(node) {
  return node.firstChild !== 0 && node.firstChild === node.lastChild ? node.firstChild : node;
}

/** Returns the alternation, which is 0 before the first call. @type {(PatternNode, PatternNode) => PatternNode} */
export function appendAlternative(alternation, alternative) {
  if (alternation === 0) return newParentNode(NODE_ALTERNATION, alternative);
  const last = alternation.lastChild;
  if (last.kind === NODE_SET && alternative.kind === NODE_SET) {
    addCharacters(last.set, alternative.set);
    last.mode |= alternative.mode;
    last.first = uniteFilters(last.first, alternative.first);
    last.maxLength = max(last.maxLength, alternative.maxLength);
  } else {
    linkChild(alternation, alternative);
  }
  alternation.first = uniteFilters(alternation.first, alternative.first);
  alternation.minLength = min(alternation.minLength, alternative.minLength);
  alternation.maxLength = max(alternation.maxLength, alternative.maxLength);
  alternation.isTransparent ||= alternative.isTransparent;
  alternation.alwaysMatches ||= alternative.alwaysMatches;
  alternation.isAnchoredAtStart &&= alternative.isAnchoredAtStart;
  alternation.isAnchoredAtLine &&= alternative.isAnchoredAtLine;
  alternation.isAnchoredAtEnd &&= alternative.isAnchoredAtEnd;
  return alternation;
}

/** Matches one member of `set`, and ignores its strings. @type {(CharacterSet, bool) => PatternNode} */
export function newSetNode(set, isUnicode) {
  const hasAstral = isUnicode && overlapsRange(set, CODE_UNIT_COUNT, CODE_POINT_COUNT);
  if (hasAstral && countCharacters(set) === 1) return newSurrogatePairNode(getItem(set, 0));
  const isCodePoints = hasAstral || (isUnicode && overlapsRange(set, FIRST_SURROGATE, SURROGATE_END));
  const node = newPatternNode(NODE_SET, isCodePoints ? MODE_CODE_POINTS : 0);
  node.set = set;
  node.first = newSetFilter(set, isCodePoints);
  node.isTransparent = false;
  node.minLength = 1;
  node.maxLength = hasAstral ? 2 : 1;
  return node;
}

/** An unlinked node that shares the set of `node`. @type {(PatternNode) => PatternNode} */
export function copySetNode(node) {
  const duplicate = PatternNode(allocate(sizeOf(PatternNode)));
  copy(duplicate, node, sizeOf(PatternNode));
  duplicate.next = 0;
  return duplicate;
}

/** @type {(i64) => PatternNode} */
function newSurrogatePairNode(code) {
  const lead = FIRST_SURROGATE + ((code - CODE_UNIT_COUNT) >> 10);
  const trail = 0xdc00 + (code & 0x3ff);
  const node = newSequenceNode();
  appendTerm(node, newSetNode(newRangeSet(lead, lead + 1), false));
  appendTerm(node, newSetNode(newRangeSet(trail, trail + 1), false));
  return node;
}

/** @type {(PatternNode, i64) => PatternNode} */
export function newGroupNode(body, group) {
  const node = newParentNode(NODE_GROUP, body);
  node.group = group;
  node.hasGroups = true;
  return node;
}

/** @type {(PatternNode, i64, i64, bool) => PatternNode} */
export function newRepeatNode(body, minCount, maxCount, isGreedy) {
  // An optional iteration that consumes nothing fails, and all required ones are alike.
  if (maxCount === 0 || (body.maxLength === 0 && minCount === 0)) return newSequenceNode();
  if (body.maxLength === 0 || (minCount === 1 && maxCount === 1)) return body;
  const node = newParentNode(NODE_REPEAT, body);
  node.minCount = minCount;
  node.maxCount = maxCount;
  node.isGreedy = isGreedy;
  node.minLength = min(body.minLength * minCount, UNBOUNDED);
  node.maxLength = min(body.maxLength * maxCount, UNBOUNDED);
  node.isTransparent ||= minCount === 0;
  node.alwaysMatches = minCount === 0;
  node.isAnchoredAtStart &&= minCount > 0;
  node.isAnchoredAtLine &&= minCount > 0;
  node.isAnchoredAtEnd &&= minCount > 0;
  return node;
}

/** `mode` has MODE_BACKWARD and MODE_NEGATED. @type {(PatternNode, i64) => PatternNode} */
export function newLookaroundNode(body, mode) {
  const isPeek = body.kind === NODE_SET && body.mode === 0;
  const node = newPatternNode(isPeek ? NODE_PEEK : NODE_LOOKAROUND, mode);
  linkChild(node, body);
  if (mode === 0 && !body.isTransparent) {
    node.first = body.first;
    node.isTransparent = false;
  } else if (mode === MODE_NEGATED && isPeek) {
    node.first = uniteFilters(newSetFilter(newComplement(body.set), false), END_FILTER);
    node.isTransparent = false;
  }
  return node;
}

/**
 * `^` or `$` with the flag m. `others` is every character but the line terminators.
 * @type {(CharacterSet, bool) => PatternNode}
 */
export function newLineAnchorNode(others, isStart) {
  const node = newLookaroundNode(newSetNode(others, false), MODE_NEGATED | (isStart ? MODE_BACKWARD : 0));
  node.isAnchoredAtLine = isStart;
  return node;
}

/** `^` or `$` without the flag m. @type {(bool) => PatternNode} */
export function newAnchorNode(isStart) {
  const node = newPatternNode(isStart ? NODE_START : NODE_END, 0);
  node.isAnchoredAtStart = isStart;
  node.isAnchoredAtEnd = !isStart;
  node.isTransparent = isStart;
  if (!isStart) node.first = END_FILTER;
  return node;
}

/** @type {(CharacterSet, i64) => PatternNode} */
export function newBoundaryNode(wordCharacters, mode) {
  const node = newPatternNode(NODE_BOUNDARY, mode);
  node.set = wordCharacters;
  return node;
}

/** Refers to `group`, or to every group called `name` if that is not 0. @type {(i64, string, i64) => PatternNode} */
export function newBackreferenceNode(group, name, mode) {
  const node = newPatternNode(NODE_BACKREFERENCE, mode);
  node.group = group;
  node.name = name;
  node.first = UNIVERSAL_FILTER;
  node.maxLength = UNBOUNDED;
  return node;
}
