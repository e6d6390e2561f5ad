// One assignment meets a proxy, escaped objects and a built-in that is passed to it by name.
function assign(target, name, value) {
  target[name] = value;
}
const log = [];
for (const target of [{}, new Proxy({}, { set: (_, key) => log.push(key) })]) assign(target, "mark", 1);
assign(Math, "mark", 2);
console.log(`${log} ${Math.mark}`);
