module.exports = { saw: Object.keys(require("./common.cjs")).length };
