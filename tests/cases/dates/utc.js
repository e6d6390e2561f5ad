// What doesn't depend on the time zone. tests/runtime/test_dates.py compares local time and parsing with Node.
const log = (...values) => console.log(values.join(" | "));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

const date = new Date(Date.UTC(2024, 1, 29, 23, 59, 58, 7));
log(date.toISOString(), date.toUTCString(), JSON.stringify({ date }), +date, date - 1, date < new Date(), typeof (date + 1));
log(new Date(8.64e15).toISOString(), new Date(-8.64e15).toUTCString(), new Date(8.64e15 + 1), 1 / new Date(-0.5));
log(Date.UTC(), Date.UTC(99), Date.UTC(-0.5), Date.UTC(2000, undefined), Date.UTC(2000, -13, 400, 25, -1, 0.9), Date.UTC(1e9));
log(attempt(() => new Date(NaN).toISOString()), new Date(NaN).toJSON(), new Date("x").getDay(), new Date(NaN).toLocaleString());
log(attempt(() => Date.prototype.getTime()), attempt(() => Date.prototype.setTime.call({}, { valueOf: () => log("no") })));
log(+new Date(date), +new Date({ valueOf: () => "2000-01-01" }), +new Date(null), +new Date(undefined), +new Date([1999]) > 0);
log(typeof Date(), Math.abs(Date.now() - new Date()) < 1e4, Number.isInteger(Date.now()), Date.now() > 1.7e12);
log(Object.prototype.toString.call(date), Date.prototype.toGMTString.name, Date.length, Date.prototype.setHours.length);
log(date[Symbol.toPrimitive]("number"), attempt(() => date[Symbol.toPrimitive]("other")), date == date.toString());
log(Date.prototype.toJSON.call({ toISOString: () => "custom" }), Date.prototype.toJSON.call({ valueOf: () => Infinity }));

// A setter reads the time before it converts its arguments, and counts an explicit undefined.
const changed = new Date(0);
log(changed.setUTCHours({ valueOf: () => (changed.setTime(NaN), 5) }), changed.setUTCMonth(1, undefined));
log(changed.setUTCDate(3), changed.setUTCFullYear(2001), changed.setUTCDate(0, 5), changed.setUTCSeconds(61, -1));

class Deadline extends Date {
  label = "release";
}
console.log(date, [new Date(NaN)], new Deadline(5), Object.setPrototypeOf(new Date(0), null), { nested: { at: { depth: date } } });
console.log("%s %d %j %O", date, date, date, Object.freeze(new Date(1)).setTime(2));
