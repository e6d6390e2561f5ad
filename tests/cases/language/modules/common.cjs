exports.version = 1;
exports.bump = () => exports.version++;
exports.data = require("./data.json");
exports.report = [this === module.exports, typeof require, require.main === module, require("./partner.cjs").saw].join();
return;
