// Each snapshot shares the whole text with the next, so copying would take quadratic time and memory.
export function run(n) {
  let text = "";
  const snapshots = [];
  for (let i = 0; i < n; i++) {
    text += "line " + i;
    snapshots.push(text + "\n");
  }
  return snapshots.reduce((total, snapshot) => total + snapshot.length, 0);
}
