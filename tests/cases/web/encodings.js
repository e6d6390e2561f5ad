// TextEncoder, TextDecoder, base64 and hexadecimal, on seeded random input, reduced to checksums; and crypto.
const log = (...values) => console.log(values.join(" | "));
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}:${error.code}:${error instanceof Error}`;
  }
}
let state = 7;
const random = (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
const pickSeveral = (list, limit) => Array.from({ length: random(limit) }, () => list[random(list.length)]);
function check(name, getText) {
  let checksum = 0;
  for (let i = 0; i < 3000; i++) {
    const text = `${attempt(getText)}`;
    for (let k = 0; k < text.length; k++) checksum = (Math.imul(checksum, 31) + text.charCodeAt(k)) | 0;
  }
  log(name, checksum);
}

const encoder = new TextEncoder();
const BYTES = [0, 0x41, 0x80, 0x90, 0x9f, 0xa0, 0xbb, 0xbf, 0xc0, 0xc3, 0xd8, 0xdc, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xfe, 0xff];
const makeText = () => pickSeveral(["a", "é", "€", "😀", "\ud800", "\udc00"], 6).join("");
check("encode", () => encoder.encode(makeText()));
check("encodeInto", () => {
  const bytes = new Uint8Array(random(9));
  return JSON.stringify(encoder.encodeInto(makeText(), bytes)) + bytes;
});
for (const label of ["utf8", " UTF-16 ", "utf-16be", "latin1"]) {
  check(label, () => new TextDecoder(label, { fatal: random(3) === 0 }).decode(new Uint8Array(pickSeveral(BYTES, 8))));
  check(`${label} stream`, () => {
    const decoder = new TextDecoder(label);
    const decodeChunk = () => decoder.decode(new Uint8Array(pickSeveral(BYTES, 5)), { stream: true });
    return decodeChunk() + decodeChunk() + decodeChunk() + decoder.decode();
  });
}
const marked = encoder.encode("\ufeffabcde");
const decoder = new TextDecoder();
log(decoder.decode(marked.buffer), new TextDecoder("utf-8", { ignoreBOM: true }).decode(marked).length, decoder.decode());
log(decoder.decode(new DataView(marked.buffer, 4, 2)), decoder.decode(new Uint16Array(marked.buffer, 4)), decoder.fatal);
log(attempt(() => new TextDecoder("nonsense")), attempt(() => decoder.decode("text")), new TextDecoder("ascii").encoding);

const makeBase64 = () => pickSeveral(["QUJD", "A", "g", "Z", "+", "_", "=", "==", " ", "\n", "é"], 7).join("");
const makeOptions = () => ({
  alphabet: random(4) ? undefined : "base64url",
  lastChunkHandling: ["loose", "strict", "stop-before-partial"][random(3)],
  omitPadding: random(2),
});
check("atob", () => atob(makeBase64()));
check("btoa", () => btoa(makeText()));
check("toBase64", () => new Uint8Array(pickSeveral(BYTES, 9)).toBase64(makeOptions()));
check("fromBase64", () => Uint8Array.fromBase64(makeBase64(), makeOptions()).toHex());
check("fromHex", () => Uint8Array.fromHex(pickSeveral(["00", "fF", "a", "9", "g"], 4).join("")));
const target = new Uint8Array(4);
log(JSON.stringify(target.setFromBase64("QUJD REVG")), target, JSON.stringify(target.setFromHex("0102030405")), target);
log(attempt(() => target.toBase64({ alphabet: "other" })), attempt(() => target.toHex.call(new Int8Array(1))));

const words = new Uint32Array(100);
log(crypto.getRandomValues(words) === words, new Set(words).size > 95, words.at(-1) + words.at(-2) > 0);
log(attempt(() => crypto.getRandomValues(new Float32Array(1))), attempt(() => crypto.getRandomValues(new Uint8Array(65537))));
log(crypto.randomUUID().split("-").map((part) => part.length), crypto.randomUUID()[14], typeof TextEncoder);
