// Three large npm packages behind one C interface, for host.c.
import Decimal from "decimal.js";
import { marked } from "marked";
import SemVer from "semver/classes/semver.js";
import satisfies from "semver/functions/satisfies.js";

/** @param {string} markdown @returns {string} */
export const render = (markdown) => marked.parse(markdown);

/** @param {string} version @param {string} range @returns {boolean} */
export const isInRange = (version, range) => satisfies(version, range);

/** Throws a TypeError if `version` is invalid. @param {string} version @returns {string} */
export const getNextMinor = (version) => new SemVer(version).inc("minor").version;

/** Throws if an operand is not a number. @param {string} dividend @param {string} divisor @returns {string} */
export const divide = (dividend, divisor) => new Decimal(dividend).dividedBy(divisor).toString();

/** Works in all three packages until it is interrupted. @param {() => void} onStart */
export function runForever(onStart) {
  onStart();
  for (let i = 0; ; i++) {
    render(`- item *${i}*\n\n> [link](https://example.com/${i})`);
    isInRange(`1.${i}.0`, `^1.${i % 5000}.0 || 2.x`);
    divide(`${i}.5`, "7");
  }
}

/** Keeps results until the heap is full. */
export function fillHeap() {
  const results = [];
  for (let i = 0; ; i++) results.push(render(`# ${i}`), new SemVer(`${i}.0.0`), new Float64Array(1000).fill(i));
}

/** @param {string} markdown @param {(html: string) => string} edit @returns {string} */
export const renderTwice = (markdown, edit) => render(edit(render(markdown)));
