// Keys that come from paths and placeholders, so that no literal is the name of the built-in member.
const get = (value, path) => path.split(".").reduce((owner, key) => owner?.[key], value);
const render = (template, data) => template.replace(/\{\{ ?(.*?) ?\}\}/g, (_, path) => get(data, path));
const reverse = (text) => [...text].reduce((result, letter) => letter + result);
const data = { text: " a ", list: [3, 1], map: new Map([[1, 2]]), bytes: new Uint8Array(3), pattern: /b+/ };

console.log(get(data, "text.trim").call(data.text) + get(data, "list.toReversed").call(data.list));
console.log(render("{{ pattern.flags }}|{{pattern.global}}", data));
for (const path of ["ezis.pam", "htgneLetyb.setyb", "ecruos.nrettap"]) console.log(`${get(data, reverse(path))}`);

const key = reverse("rotcurtsnoc");
console.log(`${data[key] === Object} ${data.list[key] === Array} ${data.list[key] !== Map} ${data.map[key] === Map}`);
