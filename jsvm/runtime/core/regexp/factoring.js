// Rewrites parts of a pattern's tree into forms that backtrack less. Each rewrite is valid only for matching forward.

import { allocate } from "../gc/heap.js";
import { checkStack } from "../host/stack.js";
import { areSetsEqual } from "./character-sets.js";
import { filtersOverlap } from "./filters.js";
import {
  NODE_ALTERNATION, NODE_GROUP, NODE_SEQUENCE, NODE_SET, PatternNode, appendAlternative, appendTerm, copySetNode,
  newRepeatNode, newSequenceNode, unwrapOnlyChild,
} from "./nodes.js";
import { UNBOUNDED } from "./pattern.js";

// These keep the work linear in the size of the pattern.
const MAX_FACTORED_LENGTH = 12;
const MAX_COMPARED_BUCKETS = 128;

/** Alternatives that start with the same set, in their original order and linked through `next`. */
class Bucket {
  previous = Bucket;
  next = Bucket;
  firstMember = PatternNode;
  lastMember = PatternNode;
}

/** The first term of `alternative` if that is a set; otherwise 0. @type {(PatternNode) => PatternNode} */
function findLeadingSet(alternative) {
  const term = alternative.kind === NODE_SEQUENCE ? alternative.firstChild : alternative;
  return term !== 0 && term.kind === NODE_SET ? term : PatternNode(0);
}

/**
 * The bucket, up to `last`, that `alternative` can join; or 0. It may only be moved before alternatives that can't
 * match where it does.
 * @type {(Bucket, PatternNode) => Bucket}
 */
function findBucket(last, alternative) {
  const leading = findLeadingSet(alternative);
  if (leading === 0) return 0;
  for (let bucket = last, count = 0; bucket !== 0 && count < MAX_COMPARED_BUCKETS; bucket = bucket.previous, count++) {
    const member = bucket.firstMember;
    if (!member.isTransparent && !filtersOverlap(member.first, leading.first)) continue;
    const other = findLeadingSet(member);
    return other !== 0 && other.mode === leading.mode && areSetsEqual(other.set, leading.set) ? bucket : Bucket(0);
  }
  return 0;
}

/** Unlinks the alternatives, and returns the first bucket. @type {(PatternNode) => Bucket} */
function distributeAlternatives(alternation) {
  let first = Bucket(0);
  let last = Bucket(0);
  for (let alternative = alternation.firstChild; alternative !== 0;) {
    const next = alternative.next;
    alternative.next = 0;
    let bucket = findBucket(last, alternative);
    if (bucket === 0) {
      bucket = Bucket(allocate(sizeOf(Bucket)));
      bucket.firstMember = alternative;
      bucket.previous = last;
      if (last === 0) first = bucket;
      else last.next = bucket;
      last = bucket;
    } else {
      bucket.lastMember.next = alternative;
    }
    bucket.lastMember = alternative;
    alternative = next;
  }
  return first;
}

/** The terms of `alternative` after its leading set. @type {(PatternNode) => PatternNode} */
function dropLeadingSet(alternative) {
  const rest = newSequenceNode();
  if (alternative.kind === NODE_SEQUENCE) {
    for (let term = alternative.firstChild.next; term !== 0; term = term.next) appendTerm(rest, term);
  }
  return unwrapOnlyChild(rest);
}

/** @type {(Bucket, i64) => PatternNode} */
function mergeBucket(bucket, factoredLength) {
  if (bucket.firstMember === bucket.lastMember) return bucket.firstMember;
  let rests = PatternNode(0);
  for (let member = bucket.firstMember; member !== 0; member = member.next) {
    rests = appendAlternative(rests, dropLeadingSet(member));
  }
  const sequence = newSequenceNode();
  appendTerm(sequence, copySetNode(findLeadingSet(bucket.firstMember)));
  appendTerm(sequence, factorAlternatives(unwrapOnlyChild(rests), factoredLength + 1));
  return sequence;
}

/**
 * Turns `ab|c|ad` into `a(?:b|d)|c`, so that a list of words is searched as a trie. `factoredLength` is the depth in
 * it.
 * @type {(PatternNode, i64) => PatternNode}
 */
export function factorAlternatives(node, factoredLength) {
  if (node.kind !== NODE_ALTERNATION || factoredLength === MAX_FACTORED_LENGTH) return node;
  checkStack();
  let alternation = PatternNode(0);
  for (let bucket = distributeAlternatives(node); bucket !== 0; bucket = bucket.next) {
    alternation = appendAlternative(alternation, mergeBucket(bucket, factoredLength));
  }
  return unwrapOnlyChild(alternation);
}

/**
 * As `newRepeatNode`, but turns `(.)+` into `.*(.)`: only the last iteration's capture is visible.
 * @type {(PatternNode, i64, i64, bool) => PatternNode}
 */
export function newForwardRepeatNode(body, minCount, maxCount, isGreedy) {
  if (body.kind !== NODE_GROUP || body.firstChild.kind !== NODE_SET || maxCount <= 1) {
    return newRepeatNode(body, minCount, maxCount, isGreedy);
  }
  const maxLeadingCount = maxCount === UNBOUNDED ? UNBOUNDED : maxCount - 1;
  const sequence = newSequenceNode();
  appendTerm(sequence, newRepeatNode(copySetNode(body.firstChild), max(minCount - 1, 0), maxLeadingCount, isGreedy));
  appendTerm(sequence, body);
  return minCount === 0 ? newRepeatNode(sequence, 0, 1, isGreedy) : sequence;
}
