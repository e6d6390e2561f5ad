// No other code reads these members, so only the listing can make them exist.
const keys = Object.keys(Error);
console.log(`${keys.length} ${keys[0]}`);
for (const key in Error) console.log(key);
console.log(`${Object.keys(Math).length} ${Object.keys(Array.prototype[Symbol.unscopables]).includes("flat")}`);
