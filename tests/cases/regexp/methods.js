// RegExp objects, the String methods that take one, and the legacy statics.
const show = (...values) => console.log(JSON.stringify(values));
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const date = /(?<year>\d{4})-(?<month>\d\d)(?:-(\d\d))?/dg;
const match = date.exec("on 2024-05, or 1999-12-31");
show(match, match.index, match.input, match.groups, match.indices, match.indices.groups, date.lastIndex, Object.keys(match));
show(RegExp.$1, RegExp.$3, RegExp.$9, RegExp.lastMatch, RegExp.lastParen, RegExp["$`"], RegExp.rightContext, RegExp.input);
show(date.test("on 2024-05, or 1999-12-31"), date.lastIndex, date.test("x"), date.lastIndex, RegExp["$+"]);
show(/(?<a>x)|(?<a>y)\k<a>/.exec("yy").groups, /(?<=\$)\d+(?<!5)/.exec("$125")[0], /(?i:a)b/.test("Ab"), /(?i:a)b/.test("AB"));

show("a1b22".match(/\d+/g), "ab".match(/x/g), "ab".match(/(x)?b/), "a.b".match("."), "ab".match(), "a😀".match(/(?:)/gu));
show([..."a1b22".matchAll(/(\d)+/g)].map((each) => [each.index, ...each]), [..."aa".matchAll("a")].length);
show("abc".search(/c/), "abc".search(/b/y), "a+c".search("\\+"), attempt(() => "a".matchAll(/a/)));
show("a, b,c".split(/,\s*/), "a1b".split(/(\d)(x)?/), "abc".split(/(?:)/, 2), "".split(/x/), "".split(/(?:)/), "a b".split(/ /y));
show("2024-05".replace(date, "$<month>/$1 $3|$03|$4|$10|$0|$$|$&|$`|$'|$<no>|$<"), "aaa".replace(/a/gy, "b"), "ab".replace(/x*/g, "-"));
show("2024-05".replace(date, (...parameters) => JSON.stringify(parameters)), "ab".replace(/(.)/g, () => RegExp.$1));
const word = /\w+/g;
show("ab cd".replace(word, (text) => text.replace(word, "[$&]")), "a.a".replaceAll(/a/g, "$&$&"), attempt(() => "a".replaceAll(/a/, "")));

const sticky = /a/y;
sticky.lastIndex = { valueOf: () => 1 };
show("ba".replace(sticky, "x"), sticky.lastIndex, attempt(() => Object.freeze(/a/g).test("a")), Object.freeze(/a/).test("a"));
show(`${new RegExp("/[/]\n\\\u2028", "yig")}`, RegExp().source, RegExp(date) === date, new RegExp(date).flags, new RegExp(date, "i").flags);
show(`${RegExp.prototype}`, RegExp.prototype.global, Object.prototype.toString.call(date), `${/a/.compile("b+", "g")}`);
show(RegExp.escape("1+1 = two,\n\u2028\ud800_é"), attempt(() => RegExp.escape(1)));
show(["(", "a{2,1}", "[b-a]", "(?<a>.)(?<a>.)", "(?<a>.)\\k<b>", "*", "\\"].map((source) => attempt(() => new RegExp(source))));
show(["gg", "uv", "x"].map((flags) => attempt(() => new RegExp("a", flags))));

show(/\p{Script=Old_Italic}\p{Lu}\P{L}/u.test("𐌀É1"), /^\p{RGI_Emoji}$/v.test("👩🏽‍💻"), /[\p{L}--[a-z]]/v.exec("abÇ")[0]);
show(/\u212a/i.test("k"), /\u212a/iu.test("k"), /ß/iu.test("ẞ"), /(σ)\1/i.test("Σς"), /\c]{\8\101/.test("\\c]{8A"));

// A concatenation of long strings is a rope until something reads it.
const padding = "-".repeat(5000);
show((padding + "1" + padding).search(/\d/), ("—" + padding + padding + "a1").search(/\b\w\d/), /\p{scx=Common}/u.test("\u060c"));

// The backtrack stack grows on the heap, up to a limit.
const long = "ab".repeat(100000);
show(/^(?:(a)|b)*?$/.test(long), /^(a|ab|b)*c?$/.exec(long)[1], attempt(() => /^(((((((.)))))))*x/.test(long.repeat(100))));

// Rewritten trees: shared prefixes, repeated captures of one character, and searches by line.
show("an and any or not no".match(/an|no|and|or|any|not|n\w/g), "ad".match(/a(b)|\w(d)|a(d)/), "xab".match(/(?<=(ab)|(b)|(a)b)$/));
show("a\nbc".match(/(.|\n)*/), "abc".match(/(\w){2,}?/), "abc".match(/(?<=(\w)+)$/), "".match(/(a)*/));
show(" a\r\n b\u2028 c\u2029 d\n".replace(/^\s*?[a-d]|^$/gm, "<$&>"), "a\n\nb".split(/^/m));
