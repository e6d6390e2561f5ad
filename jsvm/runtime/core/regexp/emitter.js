// Compiles a pattern's tree to bytecode. Each node is emitted with `follow`, the filter of all that comes after it.

import { allocate } from "../gc/heap.js";
import { checkStack } from "../host/stack.js";
import { getItem, newVector } from "../vectors.js";
import {
  Assembler, NO_PATCHES, bindDispatchTargets, bindPatches, emitChoice, emitDispatch, emitForwardJump, emitJumpIfLess,
  emitOp, emitOp1, emitOp2, emitOp3, encodeFilter, encodeSet,
} from "./assembler.js";
import {
  MODE_BACKWARD, MODE_NEGATED, OP_ASSERT_CODE_POINT, OP_ASSERT_END, OP_ASSERT_START, OP_BACKREFERENCE, OP_BACK_OFF,
  OP_BOUNDARY, OP_CHECK_PROGRESS, OP_CLEAR, OP_ENTER_LOOKAROUND, OP_FAIL, OP_INCREMENT, OP_JUMP, OP_LEAVE_LOOKAROUND,
  OP_MARK, OP_MATCH, OP_NEXT_START, OP_PEEK, OP_SAVE, OP_SET, OP_SET_REGISTER, OP_SKIP_STARTS, OP_SPAN,
  OP_SPAN_CODE_POINTS, OP_STEP, OP_UNIT,
} from "./bytecode.js";
import { CODE_POINT_COUNT, addCharacters, containsRange, countCharacters, newCharacterSet } from "./character-sets.js";
import {
  EMPTY_FILTER, FIRST_SURROGATE, UNIVERSAL_FILTER, filtersOverlap, includesSurrogates, subtractFilter, uniteFilters,
} from "./filters.js";
import {
  NODE_ALTERNATION, NODE_BACKREFERENCE, NODE_BOUNDARY, NODE_END, NODE_GROUP, NODE_LOOKAROUND, NODE_PEEK, NODE_REPEAT,
  NODE_SEQUENCE, NODE_SET, NODE_START, PatternNode,
} from "./nodes.js";
import { findNamedGroup } from "./parser.js";
import { UNBOUNDED } from "./pattern.js";

const MAX_UNROLLED_COUNT = 4;
const MIN_DISPATCHED_ALTERNATIVES = 6;
const NO_TABLE = -1;

class PatternEmitter extends Assembler {
  parser = PatternParser;
  registerCount = i64;
  /** MODE_BACKWARD inside a lookbehind, else 0. */
  direction = i64;
  /** A match may bypass or repeat the current node, so backtracking must undo what it captures. */
  isConditional = bool;
  /** Every attempt reaches the current node at its start index, with no choice point. */
  isLeading = bool;
}

/** The filter of a continuation that is the end of the pattern or of a lookaround. @type {() => Filter} */
function newCertainFilter() {
  const filter = uniteFilters(UNIVERSAL_FILTER, UNIVERSAL_FILTER);
  filter.isCertain = true;
  return filter;
}

/**
 * The filter of `node` and then `follow`. Filters describe forward matching only.
 * @type {(PatternEmitter, PatternNode, Filter) => Filter}
 */
function prependFilter(emitter, node, follow) {
  if (emitter.direction === MODE_BACKWARD) return UNIVERSAL_FILTER;
  if (!node.isTransparent) return node.first;
  return follow.isCertain && node.alwaysMatches ? follow : uniteFilters(node.first, follow);
}

/** @type {(PatternEmitter, i64) => i64} */
function allocateRegisters(emitter, count) {
  emitter.registerCount += count;
  return emitter.registerCount - count;
}

/** @type {(PatternEmitter, PatternNode) => void} */
function emitSet(emitter, node) {
  const set = node.set;
  const mode = node.mode | emitter.direction;
  const size = countCharacters(set);
  if (mode !== 0) emitOp2(emitter, OP_STEP, encodeSet(emitter, set), mode);
  else if (size === 1 || size === 2) emitOp2(emitter, OP_UNIT, getItem(set, 0), getItem(set, set.count - 1) - 1);
  else emitOp1(emitter, OP_SET, encodeSet(emitter, set));
}

/** @type {(PatternEmitter, PatternNode, Filter) => void} */
function emitSequence(emitter, node, follow) {
  if (emitter.direction === MODE_BACKWARD) {
    for (let term = node.lastChild; term !== 0; term = term.previous) emitNode(emitter, term, UNIVERSAL_FILTER);
    return;
  }
  for (let term = node.lastChild; term !== 0; term = term.previous) {
    term.rest = term.next === 0 ? follow : prependFilter(emitter, term.next, term.next.rest);
  }
  for (let term = node.firstChild; term !== 0; term = term.next) emitNode(emitter, term, term.rest);
}

/** @type {(PatternEmitter, PatternNode, Filter) => void} */
function emitAlternation(emitter, node, follow) {
  let count = 1;
  node.lastChild.rest = EMPTY_FILTER;
  for (let later = node.lastChild; later.previous !== 0; later = later.previous, count++) {
    later.previous.rest = uniteFilters(prependFilter(emitter, later, follow), later.rest);
  }
  const table = count >= MIN_DISPATCHED_ALTERNATIVES && emitter.direction === 0 ? emitDispatch(emitter) : NO_TABLE;
  let exits = NO_PATCHES;
  for (let alternative = node.firstChild; alternative.next !== 0; alternative = alternative.next) {
    const filter = prependFilter(emitter, alternative, follow);
    if (table !== NO_TABLE) bindDispatchTargets(emitter, table, filter);
    const others = emitChoice(emitter, filter, alternative.rest, NO_PATCHES);
    emitNode(emitter, alternative, follow);
    exits = emitForwardJump(emitter, exits);
    bindPatches(emitter, others);
  }
  if (table !== NO_TABLE) bindDispatchTargets(emitter, table, UNIVERSAL_FILTER);
  emitNode(emitter, node.lastChild, follow);
  bindPatches(emitter, exits);
}

/** @type {(PatternEmitter, PatternNode, Filter) => void} */
function emitGroup(emitter, node, follow) {
  const opcode = emitter.isConditional ? OP_SAVE : OP_MARK;
  const isBackward = emitter.direction === MODE_BACKWARD;
  emitOp1(emitter, opcode, 2 * node.group + i64(isBackward));
  emitNode(emitter, node.firstChild, follow);
  emitOp1(emitter, opcode, 2 * node.group + i64(!isBackward));
}

/**
 * Resets the groups in `node`. With OP_CLEAR, and unless `isOptional`, it omits those that every match of `node`
 * overwrites.
 * @type {(PatternEmitter, PatternNode, i64, bool) => void}
 */
function emitGroupResets(emitter, node, opcode, isOptional) {
  if (!node.hasGroups) return;
  checkStack();
  if (node.kind === NODE_GROUP && isOptional) {
    for (let register = 2 * node.group; register < 2 * node.group + 2; register++) {
      if (opcode === OP_CLEAR) emitOp1(emitter, opcode, register);
      else emitOp2(emitter, opcode, register, -1);
    }
  }
  const isChoice = node.kind === NODE_ALTERNATION || (node.kind === NODE_REPEAT && node.minCount === 0);
  for (let child = node.firstChild; child !== 0; child = child.next) {
    emitGroupResets(emitter, child, opcode, isOptional || isChoice);
  }
}

/** @type {(PatternEmitter, CharacterSet, i64, i64, i64) => void} */
function emitSpan(emitter, set, mode, minCount, maxCount) {
  // If every surrogate and every pair is a member, only a count can tell code points from code units.
  const ignoresPairs = containsRange(set, FIRST_SURROGATE, CODE_POINT_COUNT) && minCount <= 1 && maxCount === UNBOUNDED;
  emitOp3(
    emitter,
    mode === 0 || ignoresPairs ? OP_SPAN : OP_SPAN_CODE_POINTS,
    encodeSet(emitter, set),
    minCount,
    maxCount,
  );
}

/**
 * A greedy repetition of one character needs at most one choice point.
 * @type {(PatternEmitter, PatternNode, Filter, bool) => void}
 */
function emitSetRepeat(emitter, node, follow, isLeading) {
  const body = node.firstChild;
  if (node.minCount === node.maxCount && node.minCount <= MAX_UNROLLED_COUNT) {
    for (let i = 0; i < node.minCount; i++) emitSet(emitter, body);
    return;
  }
  emitSpan(emitter, body.set, body.mode, node.minCount, node.maxCount);
  if (isLeading && node.maxCount === UNBOUNDED) emitOp(emitter, OP_SKIP_STARTS);
  if (node.minCount < node.maxCount && !follow.isCertain && filtersOverlap(body.first, follow)) {
    emitOp2(emitter, OP_BACK_OFF, encodeFilter(emitter, follow), body.mode);
  }
}

/** Whether `node` is a set after a negative lookahead that must consume something. @type {(PatternNode) => bool} */
function isGuardedSet(node) {
  const guard = node.firstChild;
  if (node.kind !== NODE_SEQUENCE || guard === 0 || guard.next !== node.lastChild) return false;
  const isLookaround = guard.kind === NODE_LOOKAROUND || guard.kind === NODE_PEEK;
  return isLookaround && guard.mode === MODE_NEGATED && !guard.firstChild.isTransparent && guard.next.kind === NODE_SET;
}

/**
 * At the head of an unbounded loop, consumes as one span the characters that only a one-character alternative of the
 * body can match: the plain characters in `(?:[^"\\]|\\.)*"`, or all but `>` in `.*?>` and `(?:(?!>>).)*>`.
 * @type {(PatternEmitter, PatternNode, Filter) => void}
 */
function emitForcedIterations(emitter, body, follow) {
  let single = body.kind === NODE_SET ? body : PatternNode(0);
  let others = follow;
  if (body.kind === NODE_ALTERNATION && body.minLength > 0) {
    for (let alternative = body.firstChild; alternative !== 0; alternative = alternative.next) {
      if (single === 0 && alternative.kind === NODE_SET) single = alternative;
      else others = uniteFilters(others, alternative.first);
    }
  }
  if (isGuardedSet(body)) {
    single = body.lastChild;
    others = uniteFilters(others, body.firstChild.firstChild.first);
  }
  if (single === 0) return;
  const set = newCharacterSet();
  addCharacters(set, single.set);
  subtractFilter(set, others);
  if (set.count > 0) emitSpan(emitter, set, single.mode, 0, UNBOUNDED);
}

/** @type {(PatternEmitter, PatternNode, Filter) => void} */
function emitLoop(emitter, node, follow) {
  const body = node.firstChild;
  const minCount = node.minCount;
  const maxCount = node.maxCount;
  const mayBeEmpty = body.minLength === 0;
  const hasCounter = minCount > 1 || (minCount === 1 && mayBeEmpty) || (maxCount > 1 && maxCount < UNBOUNDED);
  const counter = allocateRegisters(emitter, i64(hasCounter));
  const iterationStart = allocateRegisters(emitter, i64(mayBeEmpty));
  const bodyFollow = uniteFilters(maxCount > 1 ? prependFilter(emitter, body, follow) : follow, follow);
  const bodyFilter = prependFilter(emitter, body, bodyFollow);

  let entries = NO_PATCHES;
  let exits = NO_PATCHES;
  if (hasCounter) emitOp2(emitter, OP_SET_REGISTER, counter, 0);
  else if (minCount === 1) entries = emitForwardJump(emitter, entries);
  const head = emitter.code.count;
  if (hasCounter && minCount > 0) entries = emitJumpIfLess(emitter, counter, minCount, entries);
  if (hasCounter && maxCount < UNBOUNDED) {
    const belowMax = minCount < maxCount ? emitJumpIfLess(emitter, counter, maxCount, NO_PATCHES) : NO_PATCHES;
    exits = emitForwardJump(emitter, exits);
    bindPatches(emitter, belowMax);
  }
  if (maxCount === UNBOUNDED && emitter.direction === 0 && !body.hasGroups) emitForcedIterations(emitter, body, follow);
  if (minCount < maxCount && node.isGreedy) {
    exits = emitChoice(emitter, bodyFilter, follow, exits);
  } else if (minCount < maxCount) {
    entries = emitChoice(emitter, follow, bodyFilter, entries);
    exits = emitForwardJump(emitter, exits);
  }

  bindPatches(emitter, entries);
  if (mayBeEmpty) emitOp1(emitter, OP_SAVE, iterationStart);
  if (maxCount > 1) emitGroupResets(emitter, body, OP_CLEAR, emitter.parser.hasBackreferences);
  emitNode(emitter, body, bodyFollow);
  if (mayBeEmpty) {
    const required = minCount > 0 ? emitJumpIfLess(emitter, counter, minCount, NO_PATCHES) : NO_PATCHES;
    emitOp1(emitter, OP_CHECK_PROGRESS, iterationStart);
    bindPatches(emitter, required);
  }
  if (hasCounter) emitOp1(emitter, OP_INCREMENT, counter);
  if (maxCount > 1) emitOp1(emitter, OP_JUMP, head);
  bindPatches(emitter, exits);
}

/** @type {(PatternEmitter, PatternNode) => void} */
function emitLookaround(emitter, node) {
  const outerDirection = emitter.direction;
  const isNegated = (node.mode & MODE_NEGATED) !== 0;
  const register = allocateRegisters(emitter, 2);
  const body = node.firstChild;
  emitter.direction = node.mode & MODE_BACKWARD;
  const follow = emitter.direction === 0 ? newCertainFilter() : UNIVERSAL_FILTER;
  // Leaving the lookaround discards the undo entries of its groups, so each gets one below it.
  emitGroupResets(emitter, body, OP_SET_REGISTER, true);
  emitOp1(emitter, OP_ENTER_LOOKAROUND, register);
  const exits = isNegated ? emitChoice(emitter, prependFilter(emitter, body, follow), follow, NO_PATCHES) : NO_PATCHES;
  emitNode(emitter, body, follow);
  emitOp1(emitter, OP_LEAVE_LOOKAROUND, register);
  if (isNegated) emitOp(emitter, OP_FAIL);
  bindPatches(emitter, exits);
  emitter.direction = outerDirection;
}

/**
 * At most one of the groups with a name has matched, and the others match the empty string.
 * @type {(PatternEmitter, PatternNode) => void}
 */
function emitBackreference(emitter, node) {
  const names = emitter.parser.groupNames;
  let group = node.name === 0 ? node.group : findNamedGroup(names, node.name, emitter.parser.groupCount);
  while (group !== 0) {
    emitOp2(emitter, OP_BACKREFERENCE, 2 * group, node.mode | emitter.direction);
    group = node.name === 0 ? 0 : findNamedGroup(names, node.name, group - 1);
  }
}

/** @type {(PatternEmitter, PatternNode, Filter) => void} */
function emitNode(emitter, node, follow) {
  checkStack();
  const kind = node.kind;
  const wasConditional = emitter.isConditional;
  const wasLeading = emitter.isLeading;
  if (kind === NODE_ALTERNATION || kind === NODE_REPEAT || kind === NODE_LOOKAROUND) {
    emitter.isConditional = true;
    emitter.isLeading = false;
  }
  switch (kind) {
    case NODE_SEQUENCE:
      emitSequence(emitter, node, follow);
      break;
    case NODE_ALTERNATION:
      emitAlternation(emitter, node, follow);
      break;
    case NODE_SET:
      emitSet(emitter, node);
      emitter.isLeading = false;
      break;
    case NODE_GROUP:
      emitGroup(emitter, node, follow);
      break;
    case NODE_REPEAT: {
      const isSpan = node.firstChild.kind === NODE_SET && (node.isGreedy || node.minCount === node.maxCount);
      if (isSpan && emitter.direction === 0) emitSetRepeat(emitter, node, follow, wasLeading);
      else emitLoop(emitter, node, follow);
      break;
    }
    case NODE_LOOKAROUND:
      emitLookaround(emitter, node);
      break;
    case NODE_PEEK:
      emitOp2(emitter, OP_PEEK, encodeSet(emitter, node.firstChild.set), node.mode);
      break;
    case NODE_BOUNDARY:
      emitOp2(emitter, OP_BOUNDARY, encodeSet(emitter, node.set), node.mode);
      break;
    case NODE_START:
      emitOp(emitter, OP_ASSERT_START);
      break;
    case NODE_END:
      emitOp(emitter, OP_ASSERT_END);
      break;
    case NODE_BACKREFERENCE:
      emitBackreference(emitter, node);
  }
  emitter.isConditional = wasConditional;
}

/** Fills in the pattern's code, sets and register count. @type {(Pattern, PatternParser, PatternNode) => void} */
export function emitPattern(pattern, parser, tree) {
  const emitter = PatternEmitter(allocate(sizeOf(PatternEmitter)));
  emitter.code = newVector();
  emitter.sets = newVector();
  emitter.setStarts = newVector();
  emitter.parser = parser;
  emitter.registerCount = 2 * (parser.groupCount + 1);
  // A backreference makes the rest of a match depend on the registers, and not on the position alone.
  emitter.isConditional = parser.hasBackreferences;
  emitter.isLeading = !parser.hasBackreferences;
  const follow = newCertainFilter();
  encodeFilter(emitter, follow);
  emitOp(emitter, OP_NEXT_START);
  const first = prependFilter(emitter, tree, follow);
  pattern.firstSet = encodeFilter(emitter, first);
  if (parser.isUnicode && includesSurrogates(first)) emitOp(emitter, OP_ASSERT_CODE_POINT);
  emitNode(emitter, tree, follow);
  emitOp(emitter, OP_MATCH);
  pattern.code = emitter.code.items;
  pattern.codeLength = emitter.code.count;
  pattern.sets = emitter.sets.items;
  pattern.setsLength = emitter.sets.count;
  pattern.registerCount = emitter.registerCount;
}
