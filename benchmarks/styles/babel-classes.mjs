// Classes as Babel writes them for ES5, with descriptor lists.
function _defineProperties(target, props) {
  for (var i = 0; i < props.length; i++) {
    var d = props[i];
    d.enumerable = d.enumerable || false;
    d.configurable = true;
    if ("value" in d) d.writable = true;
    Object.defineProperty(target, d.key, d);
  }
}
function _createClass(C, protoProps, staticProps) {
  if (protoProps) _defineProperties(C.prototype, protoProps);
  if (staticProps) _defineProperties(C, staticProps);
  Object.defineProperty(C, "prototype", { writable: false });
  return C;
}
function _classCallCheck(instance, C) {
  if (!(instance instanceof C)) throw new TypeError("Cannot call a class as a function");
}
var Vec = (function () {
  function Vec(x, y) {
    _classCallCheck(this, Vec);
    this.x = x;
    this.y = y;
  }
  return _createClass(
    Vec,
    [
      {
        key: "add",
        value: function add(o) {
          return new Vec(this.x + o.x, this.y + o.y);
        },
      },
      {
        key: "scale",
        value: function scale(k) {
          return new Vec(this.x * k, this.y * k);
        },
      },
      {
        key: "dot",
        value: function dot(o) {
          return this.x * o.x + this.y * o.y;
        },
      },
      {
        key: "size",
        get: function get() {
          return Math.sqrt(this.dot(this));
        },
      },
    ],
    [
      {
        key: "zero",
        value: function zero() {
          return new Vec(0, 0);
        },
      },
    ],
  );
})();
export function run(n) {
  var position = Vec.zero(),
    velocity = new Vec(0.5, 0.25),
    total = 0;
  for (var i = 0; i < n; i++) {
    position = position.add(velocity.scale(0.01));
    total += position.size;
  }
  return Math.round(total);
}
