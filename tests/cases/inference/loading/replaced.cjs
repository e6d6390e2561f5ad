require("./hooks.cjs").run();
module.exports = function replaced() {};
