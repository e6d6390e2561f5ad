// One `length` read sees more classes than a type can hold, and also a typed array that has not escaped.
const values = [
  { length: 0 }, { length: 1 }, { length: 2 }, { length: 3 }, { length: 4 }, { length: 5 }, { length: 6 },
  { length: 10 }, { length: 11 }, { length: 12 }, { length: 13 }, { length: 14 }, { length: 15 }, { length: 16 },
  { length: 20 }, { length: 21 }, { length: 22 }, { length: 23 }, { length: 24 }, { length: 25 }, { length: 26 },
  { length: 30 }, { length: 31 }, { length: 32 }, { length: 33 }, { length: 34 }, { length: 35 }, { length: 36 },
  { length: 40 }, { length: 41 }, { length: 42 }, { length: 43 }, { length: 44 }, { length: 45 }, { length: 46 },
  { length: 50 }, { length: 51 }, { length: 52 }, { length: 53 }, { length: 54 }, { length: 55 }, { length: 56 },
  { length: 60 }, { length: 61 }, { length: 62 }, { length: 63 }, { length: 64 }, { length: 65 }, { length: 66 },
  { length: 70 }, { length: 71 }, { length: 72 }, { length: 73 }, { length: 74 }, { length: 75 }, { length: 76 },
  { length: 80 }, { length: 81 }, { length: 82 }, { length: 83 }, { length: 84 }, { length: 85 }, { length: 86 },
  { length: 90 }, { length: 91 }, { length: 92 }, { length: 93 }, { length: 94 }, { length: 95 }, { length: 96 },
  new Uint8Array(1000),
];
let total = 0;
for (const value of values) total += value.length;
console.log(`${total}`);
