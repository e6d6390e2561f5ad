// A module's early state can be seen through a cycle, or through a callback that requires it again.
const table = require("./loading/table.cjs");
console.log(table.size, table.half(3), table.early.sizeThen);

const seen = [];
function load() {
  seen.push(typeof require("./loading/replaced.cjs"));
}
require("./loading/hooks.cjs").run = load;
load();
console.log(seen);
