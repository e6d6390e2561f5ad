// The values that can't be constructed include both a primitive and a function, so a class test alone is not enough.
function First() { this.name = "first"; }
function Second() { this.name = "second"; }
for (const Callee of [First, () => 1, 0, Second, undefined, "text", {}]) {
  try {
    console.log(new Callee().name);
  } catch (error) {
    console.log(error.name);
  }
}
