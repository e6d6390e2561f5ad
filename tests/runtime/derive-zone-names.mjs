// Prints jsvm/runtime/builtins/date/zone-name-table.js, from the names that Node gives the system's time zones.

import { readFileSync } from "node:fs";

const MAX_LINE_LENGTH = 114;
const database = readFileSync("/usr/share/zoneinfo/tzdata.zi", "utf8");
const zones = [...database.matchAll(/^(?:Z (\S+)|L \S+ (\S+))/gm)].map((match) => match[1] ?? match[2]);

/** "standard|daylight|", without the names that are only offsets. */
function findNames(zone) {
  process.env.TZ = zone;
  const getName = (date) => /\((.*)\)/.exec(date)[1].replace(/^GMT[+-].*/, "");
  const dates = Array.from({ length: 2 * 67 }, (_, i) => new Date(2036, -6 * i + 6, 15));
  const names = [...new Set(dates.map(getName))];
  const isDaylight = (name) => /Daylight|Summer|Irish/.test(name);
  return `${names.find((name) => name && !isDaylight(name)) ?? ""}|${names.find(isDaylight) ?? ""}|`;
}

const getCity = (zone) => zone.split("/").at(-1);
const namesByZone = new Map(zones.map((zone) => [zone, findNames(zone)]));
const zonesByCity = Map.groupBy(zones, getCity);

console.log(`// The English names of time zones, from the Unicode CLDR. Written by tests/runtime/derive-zone-names.mjs.
//
// A row is "standard name|daylight saving name| key key ", where a key is the last part of a zone's identifier, or
// the last two if that is ambiguous. A zone that has no name is called by its offset.

export const ZONE_NAME_TABLE = [`);
const groups = Map.groupBy(zones, (zone) => namesByZone.get(zone));
for (const names of [...groups.keys()].filter((names) => names !== "||").sort()) {
  const keys = groups.get(names).map((zone) => {
    const isUnique = zonesByCity.get(getCity(zone)).every((other) => namesByZone.get(other) === names);
    return isUnique ? getCity(zone) : zone.split("/").slice(-2).join("/");
  });
  let row = names;
  for (const key of new Set(keys.sort())) {
    if (row.length + key.length >= MAX_LINE_LENGTH) {
      console.log(`  "${row} ",`);
      row = names;
    }
    row += ` ${key}`;
  }
  console.log(`  "${row} ",`);
}
console.log("];");
