console.log("evaluating throws.mjs");
throw new Error("once");
