// Runs bytecode. It is instantiated once for each width of subject.

import { pollInterrupt } from "../host/interrupts.js";
import { splitsSurrogatePair } from "../string/surrogates.js";
import {
  DISPATCH_TABLE_LENGTH, EncodedSet, MODE_BACKWARD, MODE_NEGATED, OP_ASSERT_CODE_POINT, OP_ASSERT_END, OP_ASSERT_START,
  OP_BACKREFERENCE, OP_BACK_OFF, OP_BOUNDARY, OP_BRANCH, OP_CHECK_PROGRESS, OP_CLEAR, OP_DISPATCH, OP_ENTER_LOOKAROUND,
  OP_FAIL, OP_FORK, OP_INCREMENT, OP_JUMP, OP_JUMP_IF_LESS, OP_LEAVE_LOOKAROUND, OP_MARK, OP_MATCH, OP_NEXT_START,
  OP_PEEK, OP_SAVE, OP_SET, OP_SET_REGISTER, OP_SKIP_STARTS, OP_SPAN, OP_SPAN_CODE_POINTS, OP_STEP, OP_UNIT,
} from "./bytecode.js";
import {
  BACKTRACK_ENTRY_BYTES, BACKTRACK_STACK_BYTES, BacktrackStack, growBacktrackStack, initializeBacktrackStack,
  isInEncodedSet, loadUnit, matchBackreference, matchCharacter, matchCodePoints,
} from "./matching.js";
import { BACKTRACK_OVERFLOW, MATCHED, NOT_MATCHED } from "./pattern.js";
import { findLineStart, findNarrowCandidate, findWideCandidate } from "./search.js";

/** @type {(ptr, i64) => i64} @inline */
function getOperand(instruction, index) {
  return load(i32, instruction, index);
}

/** Whether an OP_UNIT accepts `unit`. @type {(ptr, i64) => bool} @inline */
function isUnitOf(instruction, unit) {
  return min(unit ^ getOperand(instruction, 1), unit ^ getOperand(instruction, 2)) === 0;
}

/** The size in bytes of an instruction. @type {(i64) => i64} @inline */
function getInstructionSize(operandCount) {
  return 4 * (1 + operandCount);
}

/**
 * Whether the code unit at `position`, or the end there, is in the set.
 * @type {(EncodedSet, ptr, i64, i64, bool) => bool} @inline
 */
function isNextInSet(set, data, position, length, isWide) {
  return position < length ? isInEncodedSet(set, loadUnit(data, position, isWide)) : set.includesEnd !== 0;
}

/**
 * Whether `index` is inside the subject and its code unit is in the set.
 * @type {(EncodedSet, ptr, i64, i64, bool) => bool} @inline
 */
function hasUnitInSet(set, data, index, length, isWide) {
  return ult(index, length) && isInEncodedSet(set, loadUnit(data, index, isWide));
}

/**
 * Returns the new top, or 0 on overflow. There is always space for one entry.
 * @type {(BacktrackStack, ptr, i64, i64) => ptr} @inline
 */
function pushBacktrackEntry(stack, top, resumeAt, value) {
  store(i32, top, 0, resumeAt);
  store(i32, top, 1, value);
  if (unlikely(top + BACKTRACK_ENTRY_BYTES === stack.limit)) return growBacktrackStack(stack);
  return top + BACKTRACK_ENTRY_BYTES;
}

/**
 * Assigns a register and pushes the entry that undoes it.
 * @type {(BacktrackStack, ptr, ptr, i64, i64) => ptr} @inline
 */
function assignRegister(stack, top, registers, register, value) {
  const previous = load(i32, registers, register);
  store(i32, registers, register, value);
  return pushBacktrackEntry(stack, top, ~register, previous);
}

/** @type {(Pattern, string, i64, i64, ptr, bool) => i64} @inline */
function interpretPattern(pattern, subject, firstStart, lastStart, registers, isWide) {
  const code = pattern.code;
  const sets = pattern.sets;
  const data = subject.data;
  const length = subject.length;
  const stack = BacktrackStack(stackSlot(BACKTRACK_STACK_BYTES));
  let top = initializeBacktrackStack(stack) - BACKTRACK_ENTRY_BYTES;
  let instruction = code;
  let nextStart = firstStart;
  let position = 0;
  /** The lowest position that OP_BACK_OFF may return to. */
  let spanMinimum = 0;
  let areGroupsReset = false;

  // Each case continues on success, and leaves the switch to backtrack.
  dispatch: for (;;) {
    switch (load(i32, instruction)) {
      case OP_NEXT_START:
        position = nextStart;
        if (position > lastStart) return NOT_MATCHED;
        if (position < lastStart && pattern.prefixLength !== 0) {
          position = isWide
            ? findWideCandidate(pattern, subject, position, lastStart)
            : findNarrowCandidate(pattern, subject, position, lastStart);
        } else if (position < lastStart && pattern.searchesByLine !== 0) {
          position = findLineStart(subject, position, lastStart);
        }
        if (position < 0) return NOT_MATCHED;
        if (!isNextInSet(sets + pattern.firstSet, data, position, length, isWide)) {
          nextStart = position + 1;
          continue;
        }
        if (!areGroupsReset) for (let group = pattern.groupCount; group > 0; group--) store(i64, registers, group, -1);
        areGroupsReset = true;
        store(i32, registers, 0, position);
        nextStart = position + 1;
        top += BACKTRACK_ENTRY_BYTES;
        instruction += getInstructionSize(0);
        continue;
      case OP_MATCH:
        store(i32, registers, 1, position);
        return MATCHED;
      case OP_FAIL:
        break;
      case OP_UNIT:
        // A run of literals, like a chain of alternatives below, is one dispatch.
        while (position < length && isUnitOf(instruction, loadUnit(data, position, isWide))) {
          position++;
          instruction += getInstructionSize(2);
          if (load(i32, instruction) !== OP_UNIT) continue dispatch;
        }
        break;
      case OP_SET:
        if (!hasUnitInSet(sets + getOperand(instruction, 1), data, position++, length, isWide)) break;
        instruction += getInstructionSize(1);
        continue;
      case OP_STEP:
        position = matchCharacter(sets + getOperand(instruction, 1), subject, position, getOperand(instruction, 2));
        if (position < 0) break;
        instruction += getInstructionSize(2);
        continue;
      case OP_SPAN_CODE_POINTS:
        if (isWide) {
          const set = sets + getOperand(instruction, 1);
          const minCount = getOperand(instruction, 2);
          spanMinimum = matchCodePoints(set, subject, position, minCount, minCount);
          if (spanMinimum < 0) break;
          position = matchCodePoints(set, subject, spanMinimum, 0, getOperand(instruction, 3) - minCount);
          instruction += getInstructionSize(3);
          continue;
        }
      // In a narrow subject, each code unit is a code point.
      case OP_SPAN: {
        const set = sets + getOperand(instruction, 1);
        const end = min(position + getOperand(instruction, 3), length);
        spanMinimum = position + getOperand(instruction, 2);
        while (position < end && isInEncodedSet(set, loadUnit(data, position, isWide))) position++;
        if (position < spanMinimum) break;
        instruction += getInstructionSize(3);
        continue;
      }
      case OP_BACK_OFF: {
        const set = sets + getOperand(instruction, 1);
        while (position >= spanMinimum && !isNextInSet(set, data, position, length, isWide)) position--;
        if (position < spanMinimum) break;
        if (position > spanMinimum) {
          store(i32, top, 2, spanMinimum);
          top = pushBacktrackEntry(stack, top, (instruction - code) >> 2, position - 1);
          if (top === 0) return BACKTRACK_OVERFLOW;
        }
        if (isWide && getOperand(instruction, 2) !== 0 && splitsSurrogatePair(subject, position)) break;
        instruction += getInstructionSize(2);
        continue;
      }
      case OP_SKIP_STARTS:
        nextStart = max(nextStart, position);
        instruction += getInstructionSize(0);
        continue;
      case OP_JUMP:
        instruction = code + 4 * getOperand(instruction, 1);
        continue;
      case OP_DISPATCH: {
        const unit = position < length ? loadUnit(data, position, isWide) : DISPATCH_TABLE_LENGTH;
        if (unit < DISPATCH_TABLE_LENGTH) instruction = code + 4 * load(i32, sets + getOperand(instruction, 1), unit);
        else instruction += getInstructionSize(1);
        continue;
      }
      case OP_BRANCH:
      case OP_FORK:
        while (!isNextInSet(sets + getOperand(instruction, 1), data, position, length, isWide)) {
          instruction = code + 4 * getOperand(instruction, 2);
          if (load(i32, instruction) !== OP_BRANCH && load(i32, instruction) !== OP_FORK) continue dispatch;
        }
        if (load(i32, instruction) === OP_BRANCH) {
          instruction += getInstructionSize(2);
          continue;
        }
        if (isNextInSet(sets + getOperand(instruction, 3), data, position, length, isWide)) {
          top = pushBacktrackEntry(stack, top, getOperand(instruction, 2), position);
          if (top === 0) return BACKTRACK_OVERFLOW;
        }
        instruction += getInstructionSize(3);
        continue;
      case OP_MARK:
        store(i32, registers, getOperand(instruction, 1), position);
        instruction += getInstructionSize(1);
        continue;
      case OP_SAVE:
        top = assignRegister(stack, top, registers, getOperand(instruction, 1), position);
        if (top === 0) return BACKTRACK_OVERFLOW;
        instruction += getInstructionSize(1);
        continue;
      case OP_SET_REGISTER:
        top = assignRegister(stack, top, registers, getOperand(instruction, 1), getOperand(instruction, 2));
        if (top === 0) return BACKTRACK_OVERFLOW;
        instruction += getInstructionSize(2);
        continue;
      case OP_INCREMENT: {
        const register = getOperand(instruction, 1);
        top = assignRegister(stack, top, registers, register, load(i32, registers, register) + 1);
        if (top === 0) return BACKTRACK_OVERFLOW;
        instruction += getInstructionSize(1);
        continue;
      }
      case OP_CLEAR:
        if (load(i32, registers, getOperand(instruction, 1)) >= 0) {
          top = assignRegister(stack, top, registers, getOperand(instruction, 1), -1);
          if (top === 0) return BACKTRACK_OVERFLOW;
        }
        instruction += getInstructionSize(1);
        continue;
      case OP_JUMP_IF_LESS:
        if (load(i32, registers, getOperand(instruction, 1)) >= getOperand(instruction, 2))
          instruction += getInstructionSize(3);
        else instruction = code + 4 * getOperand(instruction, 3);
        continue;
      case OP_CHECK_PROGRESS:
        if (load(i32, registers, getOperand(instruction, 1)) === position) break;
        instruction += getInstructionSize(1);
        continue;
      case OP_ASSERT_START:
        if (position !== 0) break;
        instruction += getInstructionSize(0);
        continue;
      case OP_ASSERT_END:
        if (position !== length) break;
        instruction += getInstructionSize(0);
        continue;
      case OP_PEEK: {
        const mode = getOperand(instruction, 2);
        const index = position - i64((mode & MODE_BACKWARD) !== 0);
        const isMember = hasUnitInSet(sets + getOperand(instruction, 1), data, index, length, isWide);
        if (i64(isMember) === i64((mode & MODE_NEGATED) !== 0)) break;
        instruction += getInstructionSize(2);
        continue;
      }
      case OP_BOUNDARY: {
        const set = sets + getOperand(instruction, 1);
        const before = i64(hasUnitInSet(set, data, position - 1, length, isWide));
        const after = i64(hasUnitInSet(set, data, position, length, isWide));
        if ((before ^ after) === i64(getOperand(instruction, 2) === MODE_NEGATED)) break;
        instruction += getInstructionSize(2);
        continue;
      }
      case OP_ASSERT_CODE_POINT:
        if (isWide && splitsSurrogatePair(subject, position)) break;
        instruction += getInstructionSize(0);
        continue;
      case OP_ENTER_LOOKAROUND:
        store(i32, registers, getOperand(instruction, 1), position);
        store(i32, registers, getOperand(instruction, 1) + 1, top - stack.base);
        instruction += getInstructionSize(1);
        continue;
      case OP_LEAVE_LOOKAROUND:
        position = load(i32, registers, getOperand(instruction, 1));
        top = stack.base + load(i32, registers, getOperand(instruction, 1) + 1);
        instruction += getInstructionSize(1);
        continue;
      case OP_BACKREFERENCE:
        position = matchBackreference(
          registers + 4 * getOperand(instruction, 1),
          subject,
          position,
          getOperand(instruction, 2),
        );
        if (position < 0) break;
        instruction += getInstructionSize(2);
        continue;
      default:
        unreachable();
    }
    pollInterrupt();
    for (top -= BACKTRACK_ENTRY_BYTES; load(i32, top, 0) < 0; top -= BACKTRACK_ENTRY_BYTES) {
      store(i32, registers, ~load(i32, top, 0), load(i32, top, 1));
    }
    instruction = code + 4 * load(i32, top, 0);
    position = load(i32, top, 1);
    spanMinimum = load(i32, top, 2);
  }
}

/** A matcher; see MATCHER_SIGNATURE. @type {(Pattern, string, i64, i64, ptr) => i64} */
export function interpretNarrow(pattern, subject, start, lastStart, registers) {
  return interpretPattern(pattern, subject, start, lastStart, registers, false);
}

/** A matcher; see MATCHER_SIGNATURE. @type {(Pattern, string, i64, i64, ptr) => i64} */
export function interpretWide(pattern, subject, start, lastStart, registers) {
  return interpretPattern(pattern, subject, start, lastStart, registers, true);
}
