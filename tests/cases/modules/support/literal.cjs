const first = 1;
module.exports = { first, second: first, method() {}, undetected: 4 };
