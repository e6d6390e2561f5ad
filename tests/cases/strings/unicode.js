// Normalization, collation and case mapping beyond ASCII.
const escapeUnits = (text) => [...text].map((character) => character.codePointAt(0).toString(16)).join(" ");
const samples = ["Crème brûlée", "e\u0301\u0323", "\u1e9b\u0323", "ﬁ½²Ａ", "한글\u1100\u1161\u11a8", "\u212b\u0344\u0958", "\u{1d15e}\u{2f800}\ud800"];
for (const form of ["NFC", "NFD", "NFKC", "NFKD"]) console.log(samples.map((text) => escapeUnits(text.normalize(form))).join(" | "));
console.log("Ångström".normalize("NFD").replace(/\p{M}/gu, ""));

const words = (
  "côté coté côte cote Cote résumé resume Résumé Zoë zoo Äpfel apple Straße strasse straße Strauss Øre ore Łódź lodz œuvre " +
  "file10 file2 File02 file-3 _x €5 $5 ёж еж жук йод ирис їжак Ωμέγα άλφα かな カナ がな 中 一 한 가 😀 a_b ab a-b A_c"
).split(" ");
const optionSets = [
  undefined, { numeric: true }, { sensitivity: "base" }, { sensitivity: "accent" }, { sensitivity: "case" },
  { caseFirst: "upper" }, { ignorePunctuation: true }, { numeric: true, sensitivity: "base" },
];
for (const options of optionSets) console.log(words.toSorted((a, b) => a.localeCompare(b, undefined, options)).join(" "));
console.log([["é", "e\u0301"], ["a\u0323\u0307", "a\u0307\u0323"], ["a", "á"], ["b", "á"], ["", "\0"]].map(([a, b]) => a.localeCompare(b, "en-US")).join());
for (const action of [() => "a".normalize("nfc"), () => "a".localeCompare("b", [], { sensitivity: "x" })]) {
  try {
    action();
  } catch (error) {
    console.log(error.name);
  }
}

// Every code unit beside ASCII letters, so that both the same-width conversion and the general one are compared.
let caseHash = 0;
for (let code = 0x80; code < 0x10000; code++) {
  const text = `aZ${String.fromCharCode(code)}@{`;
  const converted = text.toLowerCase() + text.toUpperCase();
  for (let i = 0; i < converted.length; i++) caseHash = (Math.imul(caseHash, 31) + converted.charCodeAt(i)) | 0;
}
console.log(`${caseHash}`);
