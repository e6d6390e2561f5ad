// `sort` makes Node's comparisons in Node's order, so that an inconsistent comparator gives Node's result too.
let state = 1;
const random = () => (state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32;
let level = 0;
const KEY_MAKERS = [
  () => random(),
  () => Math.floor(random() * 5),
  () => (random() < 0.02 ? (level = random() * 1000) : (level += random() * 3)),
  () => (random() < 0.1 ? NaN : random()),
  (index) => -index - random() * random() * 200,
];
for (const length of [2, 7, 8, 63, 64, 65, 100, 777, 3000]) {
  let checksum = 0;
  const record = (number) => (checksum = (Math.imul(checksum, 31) + number) | 0);
  for (const makeKey of KEY_MAKERS) {
    const keys = Array.from({ length }, (_, index) => makeKey(index));
    const compareKeys = (a, b) => (record(a * 7919 + b), keys[a] - keys[b]);
    for (const compare of [compareKeys, (a, b) => (record(a), random() - 0.1), (a, b) => (keys[a] > keys[b] ? -1 : 1)]) {
      [...keys.keys()].sort(compare).forEach(record);
      Int32Array.from(keys.keys()).sort(compare).forEach(record);
    }
  }
  console.log(`${length} ${checksum}`);
}
const rows = Array.from({ length: 100 }, (_, id) => ({ id, score: id % 9 ? (id * 37) % 101 : undefined }));
console.log(rows.sort((a, b) => a.score - b.score).slice(0, 5).map((row) => row.id).join());

// Ascending then descending input exhausts quicksort's depth, since its pivots are always the least.
const organPipe = Float64Array.from({ length: 5000 }, (_, i) => Math.min(i, 5000 - i)).sort();
console.log(`${organPipe.every((number, i) => number === (i + 1) >> 1)}`);

// A subclass's result gets each element before the next callback.
let latest;
class Watched extends Array {
  constructor(...items) {
    super(...items);
    latest = this;
  }
}
const watched = Watched.of(1, 2, 3);
const peek = (value) => `${value}:${Object.keys(latest).length}`;
console.log([watched.map(peek), watched.flatMap((x) => [peek(x)]), Watched.from([4, 5], peek), Watched.from({ length: 2 }, peek)].join(" "));
console.log([watched.filter(() => latest.length < 2), watched.concat(4, [5, , 7]), watched.slice(1), watched.splice(0, 2), watched].join(" "));
