// Inference lets these stores replace the properties' absence. Their keys must still be listed.
function Point() {
  this.x = 1;
}
Point.prototype.z = 2;
Point.prototype.move = function () {};
const point = new Point();
for (const key in point) console.log(`${key} ${typeof point[key]}`);

const settings = { first: 1 };
if (point.x > 0) console.log("set up");
settings.late = "text";
for (const key of Object.keys(settings)) console.log(`${key} ${settings[key]}`);
