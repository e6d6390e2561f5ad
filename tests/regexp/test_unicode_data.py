"""The Unicode tables agree with Node's, character by character."""

import json

from harness import require_tool, run_command, run_jsvm, write_file

from jsvm.unicode.tables import load_table

PROGRAM = r"""
const hash = (text) => [...text].reduce((sum, character) => (sum * 31 + character.codePointAt(0)) | 0, 0);
const characters = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code === 0xdbff ? 0 : code));
const all = characters.join("");

for (const key of JSON.parse(KEYS)) {
  const runs = [...all.matchAll(new RegExp(`\\p{${key}}+`, "gu"))];
  console.log(`${key} ${hash(runs.map((run) => [run.index, run[0].length]).join())}`);
}
for (const form of ["NFC", "NFD", "NFKC", "NFKD"]) {
  console.log(`${form} ${hash(characters.map((each) => `${each}\u0301\u0323`).join("").normalize(form))}`);
}
const cased = all.match(/\p{Changes_When_Casemapped}/gu);
console.log(`${hash(all.toLowerCase())} ${hash(all.toUpperCase())} ${hash(characters.join("Σ A").toLowerCase())}`);
for (const flags of ["gi", "giu"]) {
  const text = cased.join("");
  console.log(`${flags} ${hash(cased.map((each) => text.match(new RegExp(each, flags))).join())}`);
}
"""


def test_properties_normalization_and_case_match_node(tmp_path):
    directory = load_table("character_properties").partition(b"\n")[0].decode()
    keys = [entry.split()[0] for entry in directory.split(";") if entry]
    program = write_file(tmp_path / "unicode.js", PROGRAM.replace("KEYS", json.dumps(json.dumps(keys))))
    expected = run_command(require_tool("node"), program).stdout.split("\n")
    assert len(expected) > len(keys) > 400
    assert run_jsvm("run", "-O1", program).stdout.split("\n") == expected
