// Strings that grow in place must never change the strings that they share bytes with.
let seed = 7;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
function checksum(s) {
  let sum = s.length;
  for (let i = 0; i < s.length; i++) sum = (sum * 31 + s.charCodeAt(i)) | 0;
  return sum;
}

const PIECES = ["", "a", "bc", "défghij", "0123456789ABCDEFG", "x".repeat(70), "β", "βplain".slice(1)];
const kept = [""];
for (let step = 0; step < 4000; step++) {
  const s = kept[Math.max(kept.length - 1 - random(3), 0)];
  const piece = PIECES[random(step % 500 < 400 ? 6 : 8)];
  const choice = random(16);
  if (s.length > 900) kept.push(piece);
  else if (choice < 7) kept.push(s + piece);
  else if (choice < 12) kept.push(piece + s);
  else if (choice < 13) kept.push(s + s);
  else kept.push(choice < 15 ? s.slice(random(4)) : s.slice(0, -random(40)));
}
console.log(kept.reduce((sum, s) => (sum * 33 + checksum(s)) | 0, 0), new Set(kept).size);

// Each of these would take minutes if it copied the whole string.
let forward = "";
let backward = "";
let nested = "";
for (let i = 0; i < 1000000; i++) {
  forward += i % 10;
  backward = (i % 10) + backward;
  nested = "(" + nested + ")";
}
console.log(checksum(forward), checksum(backward), checksum(nested));

// A wide string may hold only narrow characters.
const narrow = "the same eighteen.";
for (const length of [0, 2, 8, 9, 18]) {
  const wide = ("β" + narrow).slice(1, length + 1);
  console.log(wide === narrow.slice(0, length), new Set([wide]).has(narrow.slice(0, length)), narrow.indexOf(wide));
}
