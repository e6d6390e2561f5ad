console.log("slow starts");
export let value = await Promise.resolve(1).then((x) => x + 1);
console.log("slow ends");
