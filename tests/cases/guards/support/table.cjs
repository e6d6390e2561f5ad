// Prints a line for each kernel and first argument. The arguments arrive at run time, and with this many callees none
// is inlined here, so each call starts in speculated code however the one before it ended.
const UNUSED = [
  () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0, () => 0,
];

function show(value) {
  if (typeof value !== "object") return value === 0 && 1 / value < 0 ? "-0" : `${value}`;
  let text = "";
  for (let i = 0; i < value.length; i++) text += (i ? "," : "") + show(value[i]);
  return `[${text}]`;
}

module.exports = function table(kernels, firsts, seconds) {
  for (let k = 0; k < kernels.length; k++) {
    const kernel = k >= 0 ? kernels[k] : UNUSED[k];
    for (let i = 0; i < firsts.length; i++) {
      let line = `${k} ${show(firsts[i])}:`;
      for (let j = 0; j < seconds.length; j++) {
        try {
          line += ` ${show(kernel(firsts[i], seconds[j]))}`;
        } catch (thrown) {
          line += ` throws ${show(thrown)}`;
        }
      }
      console.log(line);
    }
  }
};
