// Reads the tables of Unicode properties, whose format jsvm/unicode/properties.py describes.

import { indexOfString } from "../string/string-search.js";
import { concat } from "../string/strings.js";
import { pushItem } from "../vectors.js";
import { addClassString, addRange, newCharacterSet, newClassString } from "./character-sets.js";

class TableReader {
  cursor = ptr;
}

/** @type {() => string} @pure */
export function getCharacterProperties() {
  return unicodeTable("character_properties");
}

/** @type {() => string} @pure */
export function getStringProperties() {
  return unicodeTable("string_properties");
}

/** Reads an unsigned LEB128 integer. @type {(TableReader) => i64} */
function readTableInteger(reader) {
  let result = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = load(u8, reader.cursor++);
    result |= (byte & 0x7f) << shift;
    if (byte < 0x80) return result;
  }
}

/** @type {(CharacterSet, TableReader) => void} */
function addTableEntry(set, reader) {
  let end = 0;
  for (let rangeCount = readTableInteger(reader); rangeCount > 0; rangeCount--) {
    const start = end + readTableInteger(reader);
    end = start + readTableInteger(reader);
    addRange(set, start, end);
  }
  for (let stringCount = readTableInteger(reader); stringCount > 0; stringCount--) {
    const member = newClassString();
    for (let length = readTableInteger(reader); length > 0; length--) pushItem(member, readTableInteger(reader));
    addClassString(set, member);
  }
}

/** The union of the table's entries that have the key, or 0 if none has. @type {(string, string) => CharacterSet} */
export function findUnicodeProperty(table, key) {
  const delimitedKey = concat(concat(" ", key), " ");
  const reader = TableReader(stackSlot(sizeOf(TableReader)));
  const directoryEnd = indexOfString(table, "\n", 0);
  const set = newCharacterSet();
  let index = indexOfString(table, delimitedKey, 0);
  if (!ult(index, directoryEnd)) return 0;
  for (; ult(index, directoryEnd); index = indexOfString(table, delimitedKey, index + 1)) {
    let offset = 0;
    for (index = indexOfString(table, ":", index) + 1; load(u8, table.data, index) !== char(";"); index++) {
      offset = 10 * offset + load(u8, table.data, index) - char("0");
    }
    reader.cursor = table.data + directoryEnd + 1 + offset;
    addTableEntry(set, reader);
  }
  return set;
}
