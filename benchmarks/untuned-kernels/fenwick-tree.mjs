// Counts inversions with a binary indexed tree.
import { randomInt, resetRandom } from "../random.mjs";

class FenwickTree {
  constructor(size) {
    this.sums = new Int32Array(size + 1);
  }

  add(index, amount) {
    for (let i = index + 1; i < this.sums.length; i += i & -i) this.sums[i] += amount;
  }

  sumBelow(index) {
    let sum = 0;
    for (let i = index; i > 0; i -= i & -i) sum += this.sums[i];
    return sum;
  }
}

export function run(n) {
  resetRandom();
  let inversionCount = 0;
  for (let round = 0; round < n; round++) {
    const values = Array.from({ length: 80000 }, () => randomInt(16384));
    const tree = new FenwickTree(16384);
    for (let i = values.length - 1; i >= 0; i--) {
      inversionCount += tree.sumBelow(values[i]);
      tree.add(values[i], 1);
    }
  }
  return inversionCount;
}
