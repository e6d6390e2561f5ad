// Nearby iterations touch one element from different arms of a branch, which a vector loop may run in either order.
function storeOrLoad(a, flags, out, distance) {
  for (let i = 20; i < flags.length; i++) {
    if (flags[i] > 0) a[i + distance] = i;
    else out[i] = a[i];
  }
}
function loadOrStore(a, flags, out, distance) {
  for (let i = 20; i < flags.length; i++) {
    if (flags[i] > 0) out[i] = a[i];
    else a[i + distance] = i;
  }
}
function storeOrUpdate(a, flags, out, distance) {
  for (let i = 20; i < flags.length; i++) {
    if (flags[i] > 0) a[i + distance] = i;
    else a[i] = a[i] * 3 + 1;
  }
}
function loadBeforeBranch(a, flags, out, distance) {
  for (let i = 20; i < flags.length; i++) {
    const element = a[i];
    if (flags[i] > 0) a[i + distance] = i;
    else out[i] = element;
  }
}
function storeAtConstantDistance(a, flags, out, distance) {
  for (let i = 20; i < flags.length; i++) {
    if (flags[i] > 0) a[i + 1] = i;
    else out[i] = a[i] + a[i + distance];
  }
}
function hashElements(a) {
  let hash = 0;
  for (let i = 0; i < a.length; i++) hash = (Math.imul(hash, 31) + a[i]) | 0;
  return hash;
}

const flags = new Int32Array(200);
for (let i = 0; i < flags.length; i++) flags[i] = (i * i * 7 + i) % 5 > 1 ? 1 : 0;
for (const kernel of [storeOrLoad, loadOrStore, storeOrUpdate, loadBeforeBranch, storeAtConstantDistance]) {
  let line = "";
  for (const distance of [-17, -3, -1, 0, 1, 2, 7, 20]) {
    const a = new Int32Array(240 + distance).fill(7);
    const out = new Int32Array(220 + distance);
    kernel(a, flags, out, distance);
    line += ` ${hashElements(a) ^ hashElements(out)}`;
  }
  console.log(line);
}
