// The cases of regexp.js and regexp-dynamic.js. `compile` gives the RegExp to use for each literal.
import { time } from "./timer.mjs";

const WORDS = "the of and to in a is that for it was with Sherlock Holmes Watson running walking 221 1895".split(" ");
const RARE_WORDS = [
  "user@example.com",
  "http://example.org/a?b=1",
  "192.168.10.7",
  '"a \\"quoted\\" text"',
  "<b>bold</b>",
];
const FIELDS = [
  "31415",
  "2024-05-17",
  "john.doe@mail.example.com",
  "  dashed-name_1 ",
  "v1.12.3-beta.1+b5",
  "a <b> & c",
];
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const scramble = (i) => Math.imul(Math.imul(i, 0x9e3779b1) >>> 15, 0x85ebca6b) >>> 12;
const makeFields = (n) => Array.from({ length: n }, (_, i) => FIELDS[scramble(i) % FIELDS.length]);
const chooseWord = (i) => (i % 40 === 7 ? RARE_WORDS[scramble(i) % 5] : WORDS[scramble(i) % WORDS.length]);
const makeText = (n) => Array.from({ length: n }, (_, i) => chooseWord(i) + (i % 12 === 11 ? ".\n" : " ")).join("");
const makeWideText = (n) => `${makeText(n)}\u2014`;
const makeGenome = (n) => Array.from({ length: 4 * n }, (_, i) => "acgt"[scramble(i) % 4]).join("");

export function timePatterns(compile) {
  /** Many short subjects. */
  function timeFields(name, literal, measure) {
    time(name, (n) => {
      const regexp = compile(literal);
      const fields = makeFields(n);
      return () => fields.reduce((sum, field) => sum + measure(regexp, field), 0);
    });
  }

  /** One long subject. */
  function timeText(name, literal, measure = (regexp, text) => text.match(regexp)?.length ?? 0, make = makeText) {
    time(name, (n) => {
      const regexp = compile(literal);
      const text = make(n);
      return () => measure(regexp, text);
    });
  }

  const test = (regexp, field) => (regexp.test(field) ? 1 : 0);
  const exec = (regexp, field) => regexp.exec(field)?.[2].length ?? 0;
  timeFields("test digits", /^\d+$/, test);
  timeFields("test an address", /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+$/i, test);
  timeFields("exec a date", /^(\d{4})-(\d\d)-(\d\d)$/, exec);
  timeFields(
    "exec a version",
    /^v?(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-([\w-]+(?:\.[\w-]+)*))?(?:\+(\w+))?$/,
    exec,
  );
  timeFields(
    "named groups",
    /(?<year>\d{4})-(?<month>\d\d)/,
    (regexp, field) => regexp.exec(field)?.groups.month.length ?? 0,
  );
  timeFields("trim", /^\s+|\s+$/g, (regexp, field) => field.replace(regexp, "").length);
  timeFields("escape HTML", /[&<>"]/g, (regexp, field) => field.replace(regexp, (mark) => ENTITIES[mark]).length);

  timeText("find a literal", /Sherlock Holmes/g);
  timeText("find words, ignoring case", /sherlock|holmes|watson/gi);
  timeText("find addresses", /[\w.+-]+@[\w.-]+\.[\w.-]+/g);
  timeText("find IP addresses", /(?:(?:25[0-5]|2[0-4]\d|[01]?\d\d?)\.){3}(?:25[0-5]|2[0-4]\d|[01]?\d\d?)/g);
  timeText("find suffixes", /\b\w+ing\b/g);
  timeText("find quoted strings", /"(?:[^"\\]|\\.)*"/g);
  timeText("find lines", /^.*Watson.*$/gm);
  timeText("backreferences", /<(\w+)>.*?<\/\1>/g);
  timeText("properties in wide text", /\p{Lu}\p{Ll}+/gu, undefined, makeWideText);
  timeText("find genes", /agggtaaa|tttaccct|[cgt]gggtaaa/g, undefined, makeGenome);
  timeText("split", /\s+/, (regexp, text) => text.split(regexp).length);
  timeText("replace with groups", /(\w+) (\w+)/g, (regexp, text) => text.replace(regexp, "$2 $1").length);
  timeText("sticky tokens", /\s*(?:(\d+)|(\w+)|([^\s\w]))/y, (regexp, text) => {
    let wordCount = 0;
    for (let match = regexp.exec(text); match !== null; match = regexp.exec(text)) if (match[2]) wordCount++;
    return wordCount;
  });
}
