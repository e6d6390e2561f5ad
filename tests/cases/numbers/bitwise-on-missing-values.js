// Bitwise operators in hot loops, on lookups that give undefined or any kind of number.
const table = { a: 5, b: -7, c: 2 ** 40 + 3, d: 2 ** 53, e: -1.5, f: NaN, g: null, h: true, i: 2 ** 31, j: -0 };
function hashKeys(keys) {
  let hash = 0;
  for (let index = -1; index <= keys.length; index++) {
    hash = (Math.imul(hash, 31) + (table[keys[index]] & 0x7fffffff) + (table[keys[index]] >> 1)) | 0;
  }
  return hash;
}
function sumHoles(length) {
  const values = Array(length);
  values[1] = "3";
  values[2] = 2 ** 32 + 9;
  values[4] = -3;
  let sum = 0;
  for (let index = 0; index <= length; index++) sum += (values[index] | 0) + (values[index] >>> 0) + ~values[index];
  return sum;
}
for (const keys of ["", "abz", "cdefghij", "zzzcab"]) console.log(hashKeys(keys));
for (const length of [5, 40]) console.log(sumHoles(length));
