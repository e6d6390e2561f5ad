// `push` on an array that has a read-only element and the greatest length stores its argument, and then throws.
const list = [];
Object.defineProperty(list, 2 ** 32 - 2, { value: "read-only" });
try {
  list.push("beyond");
} catch (error) {
  console.log(`${error.name} ${list.length} ${list[2 ** 32 - 1]}`);
}
