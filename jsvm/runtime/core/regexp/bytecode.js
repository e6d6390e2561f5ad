// The instruction set of the backtracking machine, which interpreter.js runs and jsvm/regexp/native.py translates.
//
// An instruction is an i32 opcode and its i32 operands. A `target` is a word index into the code, and a `set` is a byte
// offset into the pattern's sets. The state is a position in the subject, i32 registers and the backtrack stack.
// Registers 2n and 2n + 1 hold the bounds of group n, or -1. To fail is to resume at the newest choice point.

/** Ends the attempt at this start index. It is always at index 0, where the bottom entry of the stack resumes. */
export const OP_NEXT_START = 0;
export const OP_MATCH = 1;
export const OP_FAIL = 2;
/** (unit, otherUnit): consumes a code unit that equals either. */
export const OP_UNIT = 3;
/** (set): consumes a code unit in the set. */
export const OP_SET = 4;
/** (set, mode): consumes a character in the set, as MODE_BACKWARD and MODE_CODE_POINTS specify. */
export const OP_STEP = 5;
/** (set, min, max): consumes up to `max` code units in the set, and fails on fewer than `min`. */
export const OP_SPAN = 6;
/** (set, min, max): as OP_SPAN, for code points. */
export const OP_SPAN_CODE_POINTS = 7;
/** (set, mode): gives back characters of the last span, above its `min`, until the next code unit is in the set. */
export const OP_BACK_OFF = 8;
/** If this attempt fails, so does every attempt that starts before the current position. */
export const OP_SKIP_STARTS = 9;
/** (target) */
export const OP_JUMP = 10;
/** (set, target): jumps unless the next code unit is in the set. */
export const OP_BRANCH = 11;
/** (set, target, targetSet): as OP_BRANCH; otherwise pushes a choice point if the next code unit is in `targetSet`. */
export const OP_FORK = 12;
/** (register): stores the position. Backtracking does not undo it. */
export const OP_MARK = 13;
/** (register): stores the position. Backtracking undoes it, and each of the next two instructions. */
export const OP_SAVE = 14;
/** (register, value) */
export const OP_SET_REGISTER = 15;
/** (register) */
export const OP_INCREMENT = 16;
/** (register): as OP_SET_REGISTER with -1, but does nothing if the register is -1 already. */
export const OP_CLEAR = 17;
/** (register, value, target) */
export const OP_JUMP_IF_LESS = 18;
/** (register): fails if the position equals the register. */
export const OP_CHECK_PROGRESS = 19;
export const OP_ASSERT_START = 20;
export const OP_ASSERT_END = 21;
/** (set, mode): tests the adjacent code unit, as MODE_BACKWARD and MODE_NEGATED specify. */
export const OP_PEEK = 22;
/** (set, mode): tests that exactly one adjacent code unit is in the set, or with MODE_NEGATED the opposite. */
export const OP_BOUNDARY = 23;
/** Fails between the halves of a surrogate pair. */
export const OP_ASSERT_CODE_POINT = 24;
/** (register): stores the position in the register, and the depth of the stack in the next one. */
export const OP_ENTER_LOOKAROUND = 25;
/** (register): restores both, which discards the choice points of the lookaround. */
export const OP_LEAVE_LOOKAROUND = 26;
/** (register, mode): consumes the text of the group whose start is in the register. */
export const OP_BACKREFERENCE = 27;
/**
 * (table): skips the alternatives that can't start with the next code unit. `table` is a byte offset into the sets,
 * of a target for each code unit below DISPATCH_TABLE_LENGTH. It is only a shortcut, which an engine may ignore.
 */
export const OP_DISPATCH = 28;
export const DISPATCH_TABLE_LENGTH = 128;

export const MODE_BACKWARD = 1;
export const MODE_CODE_POINTS = 2;
export const MODE_NEGATED = 4;
export const MODE_IGNORE_CASE = 8;

export const NARROW_UNIT_COUNT = 256;
/** The offset of the set that contains everything. */
export const UNIVERSAL_SET = 0;

/** A set as the matchers read it. `boundCount` i32 bounds of the wider members follow, as in a CharacterSet. */
export class EncodedSet {
  /** A bitmap of the members below NARROW_UNIT_COUNT. */
  bits0 = i64;
  bits1 = i64;
  bits2 = i64;
  bits3 = i64;
  /** For the instructions that look at the next code unit: 1 if the end of the subject counts as a member. */
  includesEnd = i32;
  boundCount = i32;
}
