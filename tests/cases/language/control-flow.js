// Jumps through finally blocks and iterators, labels, switches and per-iteration bindings.
let trace = "";
const note = (text) => (trace += text + " ");
function flush(label) {
  console.log(label, trace);
  trace = "";
}

function exits(mode) {
  outer: for (let i = 0; i < 2; i++) {
    try {
      try {
        if (mode === 0) continue outer;
        if (mode === 1) break outer;
        if (mode === 2) return "returned";
        if (mode >= 3) throw mode;
      } finally {
        note("inner" + i);
        if (mode === 4) return "overridden";
        if (mode === 5) break;
      }
    } catch (error) {
      note("caught" + error);
    } finally {
      note("outer" + i);
    }
  }
  return "end";
}
for (let mode = 0; mode < 6; mode++) flush(exits(mode));
function keepsValue(x) {
  try { return x; } finally { x = 2; try { return x + 1; } finally { x = 9; } }
}
console.log(keepsValue(1));

function counter(limit, onReturn) {
  let i = 0;
  return {
    [Symbol.iterator]() { return this; },
    next: () => ({ done: i >= limit, value: i++ }),
    return() { note("closed"); return onReturn(); },
  };
}
const fine = () => ({});
const throwing = () => { throw "from return"; };
for (const x of counter(3, fine)) note(x);
for (const x of counter(3, fine)) if (x) break;
rows: for (const row of counter(2, fine)) for (const cell of counter(2, fine)) {
  note(row + ":" + cell); continue rows;
}
flush("closing");
try { for (const x of counter(3, throwing)) throw "from body"; } catch (error) { note(error); }
try { for (const x of counter(3, throwing)) break; } catch (error) { note(error); }
try { for (const x of counter(3, () => 1)) break; } catch (error) { note(error.name); }
note((() => {
  for (const x of counter(3, throwing)) try { return "lost"; } catch { note("wrong"); } finally { continue; }
})());
flush("errors");
const growing = [1];
for (const x of growing) if (note(x) && x < 3) growing.push(x + 1);
const custom = [1, 2];
custom[Symbol.iterator] = () => counter(1, fine);
for (const source of [custom, new Uint8Array([7, 8]), "ab", [, 5]]) for (const x of source) note(x);
flush("sources");

function classify(x) {
  switch (x) {
    case note("a") && 1: note("one");
    default: note("default");
    case note("b") && 2: note("two"); break;
    case 3: note("three");
  }
  switch (typeof x) {
    case "string": return x.length;
    case "bigint": case "number": return x + 1;
  }
}
for (const x of [1, 2, 3, "1", null]) flush(classify(x));
block: { note("in"); if (trace) break block; note("never"); }
let turns = 0;
do { if (turns === 1) continue; note(turns); } while (++turns < 3);
flush("blocks");

const closures = [];
for (let i = 0, first = () => i; i < 3; closures.push(() => i), i++) closures.push(first, () => i);
for (const key in { a: 1, b: 2 }) closures.push(() => key);
for (var shared = 0; shared < 2; shared++) closures.push(() => shared);
console.log(closures.map((f) => f()).join());

const child = Object.create({ inherited: 1, hidden: 1 }, { hidden: { value: 2 } });
Object.assign(child, { z: 1, 2: 1, y: 1, 1: 1 });
const place = {};
for (place.key in child) { note(place.key); delete child.y; }
for (const key in "hi") note(key);
for (const key in null) note(key);
flush("keys");
