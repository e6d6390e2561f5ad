// Grouping and aggregating rows by column names that are data.
const rows = Array.from({ length: 5000 }, (_, i) => ({
  region: "r" + (i % 13),
  product: "p" + (i % 29),
  year: 2000 + (i % 7),
  units: i % 11,
  price: (i % 17) + 0.5,
}));
function aggregate(rows, by, columns) {
  const groups = {};
  for (const row of rows) {
    const key = by.map((c) => row[c]).join("|");
    const group = (groups[key] ??= {});
    for (const c of columns) group[c] = (group[c] ?? 0) + row[c];
  }
  return groups;
}
export function run(n) {
  const sets = "region,year product region,product".split(" ").map((s) => s.split(","));
  let total = 0;
  for (let i = 0; i < n; i++)
    for (const g of Object.values(aggregate(rows, sets[i % 3], ["units", "price"]))) total += g.units + g.price;
  return total;
}
