// A loop that doesn't run must not read through a variable or a property that is yet to be set.
const holder = {};
function sum(count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += table[i] + holder.rows[i].length;
  return total;
}
console.log(sum(0));
let table = [1, 2, 3];
holder.rows = [[1], [1, 2], []];
console.log(sum(table.length));
table = [4, 5, 6];
holder.rows = [[], [], [1]];
console.log(sum(table.length));
