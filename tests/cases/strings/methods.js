const show = (...values) => console.log(JSON.stringify(values));
function failure(f) {
  try {
    return f();
  } catch (error) {
    return error.name;
  }
}

show(
  String(),
  String(undefined),
  String(null),
  String(-0),
  String(Symbol("s")),
  String([1, [2]]),
  typeof new String(1),
);
show(new String("ab").length, new String("ab")[1], new String("ab").valueOf(), String.prototype.slice.call(1234, 1, 3));
show(
  failure(() => String.prototype.trim.call(null)),
  failure(() => String.prototype.valueOf.call(1)),
);
show(String.fromCharCode(), String.fromCharCode(65601), String.fromCharCode(97, 0x3b2, -1, NaN, "66"));
show(
  String.fromCodePoint(0x1f600, 97),
  [1.5, -1, 0x110000, NaN, -0].map((c) => failure(() => String.fromCodePoint(c))),
);
show(String.raw`a\n${1}b${2}`, String.raw({ raw: "xyz" }, 1), "a".concat(1, null, [2, 3]));

show("a,b,,c,".split(","), "a--b--".split("--"), "".split(","), "".split(""), "abc".split("abc"), "anullb".split(null));
show(
  "aXbX".replace("X", "-"),
  "aXbX".replaceAll("X", "[$&$$$`$'$1$<$]$"),
  "abc".replaceAll("", "-"),
  "".replace("", "x"),
);
show(
  "aaa".replaceAll("aa", "b"),
  "abab".replaceAll("b", (m, i, s) => m + i + s + "$&"),
  "a".replace("a"),
  "a".replace("b", "c"),
);
const custom = { [Symbol.split]: (s, n) => [s, n], [Symbol.replace]: (s, r) => r + s, [Symbol.search]: () => 7 };
show(
  "a".split(custom, 2),
  "a".replace(custom, "b"),
  "a".search(custom),
  failure(() => "a".includes({ [Symbol.match]: 1 })),
);

show(
  "5".padStart(3, "0"),
  "x".padEnd(6, "ab"),
  "x".padStart(3),
  "x".padEnd(5, ""),
  "xy".padStart(-1),
  "x".padStart(2, "βγ"),
);
show(
  "ab".repeat(3),
  "ab".repeat(0),
  "β".repeat(2.9),
  "".repeat(2 ** 40),
  [-1, Infinity, 2 ** 30].map((n) => failure(() => "a".repeat(n))),
);
const spaced = "\t\n\v\f\r \xa0\u1680\u2000\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";
show(
  `${spaced}a b${spaced}`.trim(),
  " a ".trimStart(),
  " a ".trimRight(),
  spaced.trim(),
  "\u200b\x85\u180e".trim().length,
);
show("".trimLeft === "".trimStart, "".trimLeft.name, "".indexOf.length, "x".link('"'), "x".bold());

const broken = "a\ud83d\ude00\ud83d-\ude00\ud83d";
show(
  [...broken],
  broken.isWellFormed(),
  broken.toWellFormed(),
  "😀".isWellFormed(),
  [1, 2, 3, 6].map((i) => broken.codePointAt(i)),
);
show("@AZ[`az{ Mixed Case".toLowerCase(), "@AZ[`az{ Mixed Case".toUpperCase(), "Éß ÿµ ǅ ŉ ﬃ ᾳ 𐐨".toUpperCase());
show("ÉİĀāǅ𐐀".toLowerCase(), "Σ ΑΣ ΑΣΑ Α.Σ ΑΣ'Α 𐐀Σ 1Σ".toLowerCase(), "I".toLocaleLowerCase(), "é".normalize());
show(["b", "A", "a", "B", "ab", "Ab", "aB", "_", "10", "9", "", "a b", "a-b"].sort((a, b) => a.localeCompare(b)));
show("a" < "b", "a" < "", "abcdefghi" < "abcdefghj", "\xff" < "β", "\uffff" < "😀", "βa".slice(1) === "a");

show(
  encodeURIComponent("a b/é€😀-_.!~*'()#"),
  encodeURI("/a b?x=é&y=[1]#%"),
  failure(() => encodeURI("\ud800")),
);
show(
  decodeURIComponent("%41%2f%C3%A9%F0%9F%98%80+"),
  decodeURI("%41%2f%23%25"),
  escape("a é€@/"),
  unescape("%u20AC%e9%u1%%4"),
);
show(
  ["%", "%4", "%zz", "%80", "%C3", "%C0%80", "%E0%80%80", "%ED%A0%80", "%F4%90%80%80"].map((s) =>
    failure(() => decodeURI(s)),
  ),
);

const splitCases = [["", ""], ["", ","], ["ab", ""], ["ab", undefined], ["a,b", ","], ["a,", ","]];
show(splitCases.map(([text, separator]) => [undefined, 0, 1, 2].map((limit) => text.split(separator, limit))));
