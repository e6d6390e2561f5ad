console.log("%s|%s", new Uint8Array(3), new Float64Array([0.5, -0]));

const dictionary = Object.create(Object.create(null));
console.log(dictionary, [[dictionary]], [[[dictionary]]], [[Object.create(dictionary)]]);

console.log(["✅", "❌", "a", "⭐", "🟢", "bb", "🇩🇪", "c", "⌚", "d"]);

console.dir([[[[[[1]]]]], new Set([1]).entries()], { depth: null });
console.dir(new Map([[1, [[[[1]]]]], [2, 3]]).entries(), { depth: null });
console.log("%o", new Proxy({ a: 1 }, {}));
