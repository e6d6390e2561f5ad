// Prints what Date gives for seeded random times, fields and texts, in the process's time zone.

let state = 20240229;
const random = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
const pick = (list) => list[random(list.length)];
const pad = (number, width = 2) => String(number).padStart(width, "0");
const DAY = 86400000;

function describeDate(date) {
  return [
    date, date.toJSON(), date.toUTCString(), date.toLocaleString(), date.getTimezoneOffset(), date.getFullYear(),
    date.getMonth(), date.getDate(), date.getDay(), date.getHours(), date.getMinutes(), date.getSeconds(),
    date.getMilliseconds(), date.getUTCFullYear(), date.getUTCDay(), Date.parse(date), Date.parse(date.toLocaleString()),
  ].join("|");
}

const SETTERS = [
  (date, a, b) => date.setFullYear(1990 + a, b),
  (date, a, b) => date.setMonth(a, b),
  (date, a) => date.setDate(a),
  (date, a, b) => date.setHours(a, b, a, b),
  (date, a) => date.setMinutes(a * 100),
  (date, a, b) => date.setUTCSeconds(a + 0.5, b),
  (date, a) => date.setYear(a),
];
for (let i = 0; i < 300; i++) {
  const days = pick([20000, 20000, 70000, 800000, 1e8]);
  const date = new Date((random(2 * days) - days) * DAY + random(DAY));
  console.log(describeDate(date));
  pick(SETTERS)(date, random(80) - 20, random(80) - 20);
  console.log(describeDate(date));
}

// The local times around each transition, which it repeats or skips.
for (let time = Date.UTC(2009, 0); time < Date.UTC(2013, 0); time += DAY) {
  if (new Date(time).getTimezoneOffset() === new Date(time + DAY).getTimezoneOffset()) continue;
  const day = new Date(time);
  const times = [];
  for (let minutes = 0; minutes < 3 * 1440; minutes += 30) {
    const date = new Date(day.getFullYear(), day.getMonth(), day.getDate(), 0, minutes);
    times.push(date - time, new Date(date - 1).getHours());
  }
  console.log(times.join());
}

const MONTHS = ["Jan", "february", "MAR", "Sept", "Dec.", "Mayday"];
const ZONES = ["", "", "Z", "z", " UTC", " GMT+2", " GMT-0330", "+05:30", "-0800", " EST", " pdt", " (Paris (FR))", "+24:00"];
const FRAGMENTS = [
  " ", " ", ",", "-", "+", "/", ":", "::", ".", "T", ")", "(", "am", " PM", "Tue", "0", "00", "1", "12", "24", "31", "59",
  "60", "99", "100", "2020", "000123", "-000000", "1234567890123", "\u00a0", "\u00e9", "\0", "_", ...MONTHS, ...ZONES,
];
const makeClock = () => `${pad(random(26))}:${pad(random(61))}${pick(["", ":00", `:${pad(random(61))}.${random(10 ** random(8))}`])}`;
const TEXT_MAKERS = [
  () => `${pick(["2021", "0099", "+012021", "-000001"])}-${pad(random(14))}${pick(["", `-${pad(random(33))}`])}`,
  () => `${1960 + random(80)}-${pad(1 + random(12))}-${pad(1 + random(31))}${pick("TT t")}${makeClock()}${pick(ZONES)}`,
  () => `${pick(["", "Tue, "])}${random(33)} ${pick(MONTHS)} ${pick([random(100), 2020])} ${makeClock()}${pick(ZONES)}`,
  () => `${pick(MONTHS)} ${random(33)}, 1999 ${random(14)}:${pad(random(60))}${pick(["", " AM", "pm"])}${pick(ZONES)}`,
  () => [random(40), random(14), pick([random(40), 2001])].join(pick("/-. ")),
  () => Array.from({ length: 1 + random(6) }, () => pick(FRAGMENTS)).join(""),
];
for (let i = 0; i < 6000; i++) {
  let text = pick(TEXT_MAKERS)();
  while (random(3) === 0) {
    const index = random(text.length + 1);
    text = text.slice(0, index) + pick(FRAGMENTS) + text.slice(index + random(2));
  }
  console.log(`${JSON.stringify(text)} ${Date.parse(text)}`);
}
