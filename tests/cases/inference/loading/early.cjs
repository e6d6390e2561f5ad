// Sees the exports of its requirer before they are finished.
const unfinished = require("./table.cjs");
exports.sizeThen = unfinished.size;
