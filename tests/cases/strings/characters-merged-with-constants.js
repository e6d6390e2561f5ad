// A character is compared with a variable that merges only constants, among them "" and undefined.
function countEmpty(text, flag) {
  let count = 0;
  for (let i = 0; i < text.length + 3; i++) {
    const quote = i % 3 === flag ? "" : "a";
    if (text.charAt(i) === quote) count++;
  }
  return count;
}
function countUndefined(text, flag) {
  let count = 0;
  for (let i = 0; i < text.length + 3; i++) {
    const quote = i % 3 === flag ? undefined : "a";
    if (text[i] === quote) count++;
  }
  return count;
}
function hashMerged(text, flag) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) {
    let c;
    if (i % 2 === flag) c = text[i];
    else { c = i % 3 ? undefined : "x"; hash += i; }
    hash = (hash * 3 + (c === undefined ? 1 : 2)) | 0;
  }
  return hash;
}
for (let flag = 0; flag < 3; flag++) {
  const text = "abca".repeat(flag + 1);
  console.log(`${countEmpty(text, flag)} ${countUndefined(text, flag)} ${hashMerged(text, flag)}`);
}
