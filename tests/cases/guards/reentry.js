// Guards fail in some iterations of a loop, and the optimised code continues after them.
const show = (...values) => console.log(values.join(" "));

// An index is out of range now and then, or always.
function gather(values, indices) {
  let hash = 0, count = 0;
  for (let i = 0; i < indices.length; i++) {
    hash = (hash * 31 + (values[indices[i]] | 0)) | 0;
    count += i & 3;
  }
  return hash + ":" + count;
}
const values = new Int32Array(100).map((_, i) => i * i);
for (const period of [1, 2, 7, 300, 999]) {
  show(gather(values, new Int32Array(1000).map((_, i) => (i % period === 0 ? -1 : i % 100))));
}

// A loop variable stops being an integer, or leaves its range, and comes back.
function accumulate(terms) {
  let total = 0, seen = 0;
  for (let i = 0; i < terms.length; i++) {
    total += terms[i];
    seen += total % 7;
  }
  return total + ":" + seen;
}
for (const odd of [0.5, 2 ** 60, NaN, -0, 2 ** 53]) {
  const terms = Array.from({ length: 400 }, (_, i) => i);
  terms[5] = odd;
  terms[200] = -odd;
  show(accumulate(terms));
}

function multiply(factors) {
  let product = 1, signs = "";
  for (let i = 0; i < factors.length; i++) {
    product = (product * factors[i]) % 1000;
    if (i % 40 === 39) {
      signs += 1 / product < 0 ? "-" : "+";
      product = i;
    }
  }
  return signs;
}
show(multiply(new Int32Array(200).map((_, i) => (i === 3 || i === 85 ? 0 : i === 10 ? -1 : 3))));

// The fallback leaves the inner loop, and runs it again for another row, before it hands back.
function sumRows(rows, columns, values) {
  let total = 0;
  outer: for (let y = 0; y < rows.length; y++) {
    const scale = rows[y];
    for (let x = 0; x < columns.length; x++) {
      const value = values[columns[x] + y];
      if (value > 9000) continue outer;
      total = (total + scale * (value >> 1) + x) | 0;
    }
    total ^= y;
  }
  return total;
}
for (const length of [1, 3, 90]) {
  show(sumRows(new Int32Array(130).map((_, i) => i - 7), new Int32Array(length).map((_, i) => (i * 37) % 60 - 20), values));
}

// The fallback moves the elements, so their hoisted address is stale.
function grow(list, indices) {
  let total = 0;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    list[index] = (list[index] | 0) + i;
    total += list[0];
  }
  return total + ":" + list.length;
}
show(grow([1, 2, 3], new Int32Array(500).map((_, i) => (i % 50 === 9 ? i : i % 3))));

// After a miss, the counter takes a step that the predicated bounds checks don't cover.
function skip(bytes, table, end) {
  let total = 0;
  for (let i = 0; i < end; ) {
    total = (total + (bytes[i + 1] | 0) + (i % 5)) | 0;
    i += table[bytes[i]] < 256 ? 2 : 1;
  }
  return total;
}
show(skip(new Uint8Array(300).map((_, i) => (i === 10 ? 200 : i % 50)), new Uint8Array(50), 300));

// An exception leaves the fallback, or is caught in it.
function check(values, indices, isCaught) {
  let total = 0;
  for (let i = 0; i < indices.length; i++) {
    try {
      total += values[indices[i]] & 15;
      if (indices[i] === -2) throw new Error("at " + i);
    } catch (error) {
      if (!isCaught) throw error;
      total += 1000;
    }
  }
  return total;
}
const indices = new Int32Array(300).map((_, i) => (i % 100 === 50 ? -2 : i % 100));
show(check(values, indices, true));
try {
  check(values, indices, false);
} catch (error) {
  show(error.message);
}

// Objects are carried from one iteration to the next.
function link(values, indices) {
  let head = null, total = 0;
  for (let i = 0; i < indices.length; i++) head = { value: values[indices[i]] | 0, next: head };
  for (; head !== null; head = head.next) total += head.value;
  return total;
}
show(link(values, indices));

// Reads that are sure to pass an end.
function difference(values) {
  let hash = 0;
  for (let i = 0; i < values.length; i++) hash = (hash * 3 + (values[i - 1] | 0) - (values[i + 1] | 0)) | 0;
  return hash;
}
show(difference(values), difference(new Int32Array(0)));

// A stencil reads outside the grid in its first and last rows only.
function smooth(source, target, width, height) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = y * width + x;
      target[at] = (source[at - width] + source[at - 1] + source[at] + source[at + width]) / 4;
    }
  }
  return target.join("");
}
for (const height of [1, 2, 5]) show(smooth(new Uint8Array(15).map((_, i) => i * 31), new Uint8Array(15), 3, height));
