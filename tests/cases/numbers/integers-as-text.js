// Each length of integer, by each way of writing one; twice, since recent ones are remembered.
const numbers = [0, -0, 256, 512, -256, 2 ** 48 - 1, 2 ** 48, -(2 ** 48), 2 ** 53, 1e21, 0.5, NaN, -Infinity];
for (let power = 1; power < 1e17; power *= 10) numbers.push(power - 1, power, power + 1, -power);
for (let round = 0; round < 2; round++) {
  console.log(numbers.map((number) => `${number}`).join(" "));
  console.log(round ? numbers.join("→") : numbers.join(), JSON.stringify([round ? "→" : "", ...numbers]));
}
console.log(Int32Array.of(-(2 ** 31), 1e8, 7).join(""), [1234.5, 1e6].toLocaleString("en-US"));
