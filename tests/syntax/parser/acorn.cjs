// Reads a JSON array of [text, goal] pairs, and writes for each acorn's tree or its complaint.
const acorn = require("acorn");
const fs = require("node:fs");
const vm = require("node:vm");

function isAcceptedByNode(text) {
  try {
    new vm.Script(text);
    return true;
  } catch {
    return false;
  }
}

function parse([text, goal]) {
  try {
    return { tree: acorn.parse(text.replace(/^\ufeff/, ""), { ecmaVersion: 2026, sourceType: goal }) };
  } catch (error) {
    // acorn lacks Annex B's calls as assignment targets, so Node decides those.
    const isAnnexB = goal === "script" && error.message.startsWith("Assigning to rvalue") && isAcceptedByNode(text);
    return { error: error.message, isAnnexB };
  }
}

const withoutUnwritable = (key, value) => (typeof value === "bigint" || value instanceof RegExp ? null : value);
process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(parse), withoutUnwritable));
