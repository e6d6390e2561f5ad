module.exports = { isEager: () => Math.random() < 2, run() {} };
