// The entry points of the pattern compiler. jsvm runs `compilePattern` at compile time too, for the patterns it knows.

import { STRING_SHAPE } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { charCodeAt, hashString, stringsEqual } from "../string/strings.js";
import { emitPattern } from "./emitter.js";
import { interpretNarrow, interpretWide } from "./interpreter.js";
import { getFlagBit, parsePattern } from "./parser.js";
import { EITHER_UNICODE, Pattern, UNBOUNDED } from "./pattern.js";
import { analyzePrefix } from "./prefix.js";
import { PatternParser } from "./scanner.js";

const MAX_PATTERN_LENGTH = 1 << 20;
const PATTERN_CACHE_SIZE = 512;
const PATTERN_CACHE_WAYS = 4;

/** A set-associative table of recently compiled patterns, with the newest first in each set; or 0. */
let patternCache = value(0);

/** The bits of the flags, or -1 if they are invalid. @type {(string) => i64} @pure */
export function parsePatternFlags(letters) {
  let flags = 0;
  for (let i = 0; i < letters.length; i++) {
    const flag = getFlagBit(charCodeAt(letters, i));
    if ((flag & ~flags) === 0) return -1;
    flags |= flag;
  }
  return (flags & EITHER_UNICODE) === EITHER_UNICODE ? -1 : flags;
}

/**
 * A pattern with bytecode and no matchers. The last two parameters are as in PatternParser.
 * @type {(string, i64, string, string) => Pattern}
 */
export function compilePattern(source, flags, characterProperties, stringProperties) {
  if (flags < 0) throw syntaxError("Invalid flags");
  if (source.length > MAX_PATTERN_LENGTH) throw syntaxError("Regular expression too large");
  const parser = PatternParser(allocate(sizeOf(PatternParser)));
  parser.source = source;
  parser.flags = flags;
  parser.isUnicode = (flags & EITHER_UNICODE) !== 0;
  parser.characterProperties = characterProperties;
  parser.stringProperties = stringProperties;
  const tree = parsePattern(parser);

  const pattern = Pattern(allocate(sizeOf(Pattern)));
  pattern.shape = STRING_SHAPE;
  pattern.source = source;
  pattern.flags = flags;
  pattern.groupCount = parser.groupCount;
  pattern.groupNames = parser.groupNames;
  pattern.minLength = tree.minLength;
  pattern.maxStart = tree.isAnchoredAtStart ? 0 : UNBOUNDED;
  pattern.maxEndDistance = tree.isAnchoredAtEnd ? tree.maxLength : UNBOUNDED;
  emitPattern(pattern, parser, tree);
  analyzePrefix(pattern, tree);
  return pattern;
}

/** As `compilePattern`, for the interpreter and through the cache. @type {(string, i64, string, string) => string} */
export function compileDynamicPattern(source, flags, characterProperties, stringProperties) {
  if (patternCache === 0) patternCache = allocate(8 * PATTERN_CACHE_SIZE);
  const entries = patternCache + 8 * (((hashString(source) + flags) * PATTERN_CACHE_WAYS) & (PATTERN_CACHE_SIZE - 1));
  for (let way = 0; way < PATTERN_CACHE_WAYS; way++) {
    const cached = Pattern(load(i64, entries, way));
    if (cached !== 0 && cached.flags === flags && stringsEqual(cached.source, source)) return cached;
  }
  const pattern = compilePattern(source, flags, characterProperties, stringProperties);
  pattern.narrowMatcher = addressOf(interpretNarrow);
  pattern.wideMatcher = addressOf(interpretWide);
  copy(entries + 8, entries, 8 * (PATTERN_CACHE_WAYS - 1));
  store(i64, entries, 0, pattern);
  return pattern;
}

/**
 * The compiler replaces a call by `true` if both arguments are constant and valid.
 * @type {(string, string) => bool} @pure @inline
 */
export function isStaticPattern(source, flags) {
  return false;
}

/**
 * Requires `isStaticPattern`. The compiler replaces each call by the static Pattern.
 * @type {(string, string) => string} @pure
 */
export function getStaticPattern(source, flags) {
  unreachable();
}
