// Seeded input and checksums for the package benchmarks.
let seed = 1;
export function setSeed(value) {
  seed = value;
}
export function nextRandom() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
export const nextInteger = (limit) => Math.floor(nextRandom() * limit);
export const pickItem = (items) => items[nextInteger(items.length)];
export const WORDS = 'harbor signal copper lantern meadow orbit timber valve glacier ribbon engine cellar marble pollen anchor fabric summit kernel willow circuit'.split(' ');
export const generateWords = (count) => Array.from({ length: count }, () => pickItem(WORDS)).join(' ');
export function hashText(checksum, text) {
  for (let index = 0; index < text.length; index++) checksum = (Math.imul(checksum, 31) + text.charCodeAt(index)) | 0;
  return checksum;
}
export const hashInteger = (checksum, value) => (Math.imul(checksum, 31) + value) | 0;
