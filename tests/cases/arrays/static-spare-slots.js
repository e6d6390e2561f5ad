// An array that is allocated once has spare inline slots, and an element outside its dense part may get one.
const negative = [1, 2];
const distant = [1, 2];
const fractional = [1.5, 2];
function store(index, value) {
  negative[-index] = value;
  distant[index * 1e6] = value;
  fractional[index / 2] = value;
}
const load = (index) => `${negative[-index]} ${distant[index * 1e6]} ${fractional[index / 2]}`;
for (const index of [1, 3]) {
  store(index, index + 6);
  console.log(load(index));
}
negative.label = distant.label = fractional.label = "list";
console.log(`${delete negative.label && delete distant.label && delete fractional.label} ${load(1)} ${load(5)}`);
