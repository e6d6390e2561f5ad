import helper = require("./helper.cjs");
function twice(x: number) { return helper.add(x, x); }
namespace twice { export const four = twice(2); }
export = twice;
