// Derives the prefix table that search.js scans with: which code units can be at each of a match's first offsets.

import { allocate } from "../gc/heap.js";
import { getItem } from "../vectors.js";
import { NARROW_UNIT_COUNT } from "./bytecode.js";
import { CODE_UNIT_COUNT } from "./filters.js";
import { NODE_ALTERNATION, NODE_BACKREFERENCE, NODE_GROUP, NODE_REPEAT, NODE_SEQUENCE, NODE_SET } from "./nodes.js";
import { isOneOf } from "./scanner.js";
import { MAX_PREFIX_LENGTH, PREFIX_TABLE_BYTES, getPrefixIndex } from "./search.js";

/** Bounds both the time and the recursion depth of the analysis. */
const MAX_PREFIX_VISITS = 4096;
const MAX_PREFIX_DEPTH = 32;
const FREQUENT_CHARACTERS = " etaoinsrhl";

class PrefixAnalysis {
  table = ptr;
  /** The offsets that are part of the prefix, as a mask. */
  offsets = i64;
  visitCount = i64;
}

/** @type {(PrefixAnalysis, i64, i64, i64) => void} */
function allowUnits(analysis, start, end, offsets) {
  // The table tells wide code units apart by their low byte alone.
  const stop = min(min(end, CODE_UNIT_COUNT), max(start, NARROW_UNIT_COUNT) + NARROW_UNIT_COUNT);
  for (let unit = start; unit < stop; unit++) {
    const entry = analysis.table + getPrefixIndex(unit);
    store(u8, entry, 0, load(u8, entry) | offsets);
  }
}

/**
 * Records the code units of `node`, which starts at any offset in the mask `starts`. Returns the mask of its end
 * offsets.
 * @type {(PrefixAnalysis, PatternNode, i64, i64) => i64}
 */
function addPrefixUnits(analysis, node, starts, depth) {
  if (starts === 0 || node.maxLength === 0) return starts;
  if (node.kind === NODE_BACKREFERENCE || depth > MAX_PREFIX_DEPTH || ++analysis.visitCount > MAX_PREFIX_VISITS) {
    analysis.offsets &= (starts & -starts) - 1;
    return 0;
  }
  let ends = 0;
  switch (node.kind) {
    case NODE_SET:
      for (let i = 0; i < node.set.count; i += 2)
        allowUnits(analysis, getItem(node.set, i), getItem(node.set, i + 1), starts);
      ends = starts << 1;
      if (node.maxLength === 2) {
        allowUnits(analysis, NARROW_UNIT_COUNT, CODE_UNIT_COUNT, starts | ends);
        ends |= starts << 2;
      }
      break;
    case NODE_ALTERNATION:
      for (let child = node.firstChild; child !== 0; child = child.next)
        ends |= addPrefixUnits(analysis, child, starts, depth + 1);
      break;
    case NODE_REPEAT: {
      // Past MAX_PREFIX_LENGTH iterations, only empty ones stay inside the prefix, and they add no offset.
      let current = starts;
      for (let count = 0; count < min(node.maxCount, MAX_PREFIX_LENGTH); count++) {
        if (count >= node.minCount) ends |= current;
        current = addPrefixUnits(analysis, node.firstChild, current, depth + 1);
      }
      ends |= current;
      break;
    }
    case NODE_GROUP:
    case NODE_SEQUENCE:
      ends = starts;
      for (let child = node.firstChild; child !== 0; child = child.next)
        ends = addPrefixUnits(analysis, child, ends, depth + 1);
  }
  return ends & analysis.offsets;
}

/** Picks an offset that allows only one code unit, and if possible an infrequent one. @type {(Pattern) => void} */
function chooseRequiredUnit(pattern) {
  const table = pattern.prefixTable;
  let seen = 0;
  let repeated = 0;
  for (let i = 0; i < PREFIX_TABLE_BYTES; i++) {
    repeated |= seen & load(u8, table, i);
    seen |= load(u8, table, i);
  }
  const unique = seen & ~repeated & ((1 << pattern.prefixLength) - 1);
  let bestScore = 0;
  for (let unit = 0; unit < NARROW_UNIT_COUNT && unique !== 0; unit++) {
    const offsets = load(u8, table, unit) & unique;
    if (offsets === 0) continue;
    const score = isOneOf(unit, FREQUENT_CHARACTERS) ? 1 : ult(unit - char("a"), 26) ? 2 : 3;
    if (score <= bestScore) continue;
    bestScore = score;
    pattern.requiredUnit = unit;
    pattern.requiredOffset = ctz(offsets);
  }
}

/** Chooses how to search for the start of a match. @type {(Pattern, PatternNode) => void} */
export function analyzePrefix(pattern, tree) {
  pattern.requiredUnit = -1;
  if (tree.isAnchoredAtStart) return;
  pattern.searchesByLine = i64(tree.isAnchoredAtLine);
  if (tree.minLength === 0) return;
  const analysis = PrefixAnalysis(allocate(sizeOf(PrefixAnalysis)));
  analysis.table = allocate(PREFIX_TABLE_BYTES);
  analysis.offsets = (1 << min(tree.minLength, MAX_PREFIX_LENGTH)) - 1;
  addPrefixUnits(analysis, tree, 1, 0);
  pattern.prefixTable = analysis.table;
  pattern.prefixLength = popcount(analysis.offsets);
  chooseRequiredUnit(pattern);
  const hasRareUnit = pattern.requiredUnit >= 0 && !isOneOf(pattern.requiredUnit, FREQUENT_CHARACTERS);
  if (hasRareUnit) pattern.searchesByLine = 0;
  else if (tree.isAnchoredAtLine) pattern.prefixLength = 0;
}
