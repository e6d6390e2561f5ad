// Promises, generators and their functions on the console.
function* numbers() {}
const rejected = Promise.reject({ code: 1 });
rejected.catch(() => {});
class Task extends Promise {}
const nested = Object.assign(Promise.resolve([{ deep: { deeper: 1 } }]), { label: "x" });
console.log(Promise.resolve("text"), new Promise(() => {}), rejected, Task.resolve(1), nested, [[[nested]]]);
console.log(numbers, async () => {}, async function* stream() {}, numbers(), (async function* () {})());
console.log(new DisposableStack(), (function () { arguments[1] = 2; return arguments; })(1));
