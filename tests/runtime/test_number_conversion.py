"""Seeded doubles and numerals must be formatted and parsed exactly as Node does it."""

import json
import math
import struct
from decimal import Context, Decimal
from random import Random

from harness import require_tool, run_command, run_jsvm, write_file

SEED = 1
COUNT = 4000
EXACT = Context(prec=2000)

PROGRAM = """
const bytes = new DataView(new ArrayBuffer(8));
function bits(x) {
  bytes.setFloat64(0, x);
  return x === x ? `${bytes.getUint32(0)}:${bytes.getUint32(4)}` : "NaN";
}
for (const line of DOUBLES.split(";")) {
  const [high, low, digits, radix] = line.split(" ").map(Number);
  bytes.setUint32(0, high);
  bytes.setUint32(4, low);
  const x = bytes.getFloat64(0);
  const rounded = `${x.toFixed(digits)} ${x.toPrecision(digits || 1)} ${x.toExponential(digits)}`;
  console.log(`${line}: ${x} ${x.toExponential()} ${rounded} ${x.toString(radix)}`);
}
for (const text of NUMERALS.split(";")) {
  const integers = `${bits(parseInt(text))} ${bits(parseInt(text, 16))} ${bits(parseInt(text, 2))}`;
  console.log(`${text}: ${bits(Number(text))} ${bits(parseFloat(text))} ${integers}`);
}
"""


def double(random):
    x = random.choice(
        [
            struct.unpack("d", random.randbytes(8))[0],
            2.0 ** random.randint(-1074, 1023),
            float(f"1e{random.randint(-323, 308)}"),
            float(f"{random.randrange(10**6)}5e{random.randint(-12, 18)}"),  # Near a tie when it is rounded.
            random.randrange(2**20) / 2 ** random.randint(1, 12),  # Exactly on one.
            float(random.getrandbits(random.randint(1, 70))),
        ]
    )
    return random.choice([1, -1]) * random.choice([x, x, math.nextafter(x, 0), math.nextafter(x, math.inf)])


def formatting_request(random):
    high, low = struct.unpack(">II", struct.pack(">d", double(random)))
    return f"{high} {low} {random.randint(0, random.choice([6, 21, 100]))} {random.randint(2, 36)}"


def numeral(random):
    x = double(random)
    form = random.randrange(4)
    if form == 0 and math.isfinite(x):
        halfway = EXACT.divide(EXACT.add(Decimal(x), Decimal(math.nextafter(x, 0))), 2)
        return str(random.choice([halfway, EXACT.next_plus(halfway), EXACT.next_minus(halfway)]))
    if form == 1:
        return f"{x:.{random.randint(0, 25)}e}"
    if form == 2:
        return format(random.getrandbits(random.randint(1, 90)), random.choice(["#x", "#o", "#b", "d", "b"]))
    pieces = [*"0019..eE+-_ \t\xa0\ufeffxn", "0x", "0b", "Infinity", "e308", "e-324", "e9999999999", "00000"]
    return "".join(random.choices(pieces, k=random.randint(0, 6)))


def test_formatting_and_parsing_match_node(working_directory):
    random = Random(SEED)
    doubles, numerals = (";".join(make(random) for _ in range(COUNT)) for make in (formatting_request, numeral))
    write_file("numbers.js", f"const DOUBLES = {json.dumps(doubles)}, NUMERALS = {json.dumps(numerals)};{PROGRAM}")
    expected = run_command(require_tool("node"), "numbers.js").stdout.split("\n")
    assert len(expected) > 2 * COUNT
    for ours, theirs in zip(run_jsvm("run", "numbers.js").stdout.split("\n"), expected, strict=True):
        assert ours == theirs
