// Subclasses and modified RegExps, which the Symbol methods must treat step by step.
const show = (...values) => console.log(JSON.stringify(values));

const calls = [];
class Logged extends RegExp {
  exec(subject) {
    calls.push(`${this.flags}@${this.lastIndex}`);
    return super.exec(subject);
  }
}
const logged = new Logged("(?<digit>\\d)|", "g");
show("a1".match(logged), "a1".replace(logged, "<$<digit>$1>"), "a1".replace(logged, (text, digit, index) => index));
show("a1b".split(logged), "a1".search(logged), [..."1".matchAll(logged)].length, logged.test("1"), calls);

const patched = /a/;
patched.exec = () => ({ 0: "xy", 1: 7, length: 2, index: 1, groups: { name: "N" } });
show("abcd".replace(patched, "[$&$1$<name>$']"), "abcd".search(patched), patched.test(""));

const notGlobal = /a/g;
Object.defineProperty(notGlobal, "flags", { value: "" });
show("aa".replace(notGlobal, "b"), "aa".match(notGlobal));

const lookalike = { [Symbol.match]: true, source: "x+", flags: "i" };
show(`${new RegExp(lookalike)}`, RegExp.prototype.toString.call(lookalike));
const plain = /a/;
plain[Symbol.match] = false;
show("/a/".startsWith(plain));

const builtinExec = RegExp.prototype.exec;
RegExp.prototype.exec = function (subject) {
  return builtinExec.call(this, subject.toLowerCase());
};
show("A-B".replace(/[a-z]/g, "x"), "1A2".split(/a/), /a/.test("A"), "A".search(/a/));
RegExp.prototype.exec = builtinExec;

console.log([[[Object.assign(/a/, { x: 1 })]]], Object.setPrototypeOf(/b/g, null));
console.log(/a\/b/gi, [logged], /(?<x>b)/d.exec("ab"), "a".matchAll(/a/g));
