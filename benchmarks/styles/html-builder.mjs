// Nested templates that build markup by concatenation, map and join.
const escapes = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
const escape = (text) => {
  let out = "";
  for (const ch of text) out += escapes[ch] ?? ch;
  return out;
};
const tag = (name, attributes, ...children) =>
  `<${name}${Object.entries(attributes)
    .map(([k, v]) => ` ${k}="${v}"`)
    .join("")}>${children.join("")}</${name}>`;
const rows = Array.from({ length: 60 }, (_, i) => ({ id: i, label: `item <${i}> & more`, price: i * 1.25 }));
export function run(n) {
  let size = 0;
  for (let i = 0; i < n; i++)
    size += tag(
      "table",
      { class: "t" + i },
      ...rows.map((r) =>
        tag("tr", { id: r.id }, tag("td", {}, escape(r.label)), tag("td", { align: "right" }, r.price.toFixed(2))),
      ),
    ).length;
  return size;
}
