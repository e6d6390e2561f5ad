// Inheritance as tsc writes it for ES5.
var __extends = (function () {
  var extendStatics = function (d, b) {
    extendStatics =
      Object.setPrototypeOf ||
      function (d, b) {
        for (var p in b) d[p] = b[p];
      };
    return extendStatics(d, b);
  };
  return function (d, b) {
    extendStatics(d, b);
    function __() {
      this.constructor = d;
    }
    d.prototype = b === null ? Object.create(b) : ((__.prototype = b.prototype), new __());
  };
})();
var Shape = (function () {
  function Shape(id) {
    this.id = id;
  }
  Shape.prototype.cost = function () {
    return this.area() * 2 + (this.id & 1);
  };
  return Shape;
})();
var Circle = (function (_super) {
  __extends(Circle, _super);
  function Circle(id, r) {
    var _this = _super.call(this, id) || this;
    _this.r = r;
    return _this;
  }
  Circle.prototype.area = function () {
    return 3.14 * this.r * this.r;
  };
  return Circle;
})(Shape);
var Box = (function (_super) {
  __extends(Box, _super);
  function Box(id, w, h) {
    var _this = _super.call(this, id) || this;
    _this.w = w;
    _this.h = h;
    return _this;
  }
  Box.prototype.area = function () {
    return this.w * this.h;
  };
  return Box;
})(Shape);
var Cube = (function (_super) {
  __extends(Cube, _super);
  function Cube() {
    return (_super !== null && _super.apply(this, arguments)) || this;
  }
  Cube.prototype.area = function () {
    return _super.prototype.area.call(this) * 6;
  };
  return Cube;
})(Box);
export function run(n) {
  var total = 0,
    shapes = [];
  for (var i = 0; i < n; i++) {
    shapes[i & 63] = i % 3 === 0 ? new Circle(i, 1.5) : i % 3 === 1 ? new Box(i, 2, 0.5) : new Cube(i, 1, 1);
    total += shapes[i & 63].cost() + shapes[0].cost();
  }
  return Math.round(total);
}
