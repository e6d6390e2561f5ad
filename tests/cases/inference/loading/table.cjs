exports.size = exports.half = void 0;
if (require("./hooks.cjs").isEager()) exports.early = require("./early.cjs");
exports.size = 8;
exports.half = (x) => x / 2;
