// The store that adds a property is in a loop, and the object escapes after it in the same iteration.
function listKeys(count) {
  const point = { x: 1 };
  for (let i = 0; i < count; i++) {
    point.z = i;
    for (const key in point) console.log(`${key} ${point[key]}`);
  }
}
function serialize(count) {
  const state = { first: 1.5 };
  while (count-- > 0) {
    state.second = count;
    state.third = 0.5;
    console.log(JSON.stringify({ ...state }));
  }
}
listKeys(2);
serialize(2);
