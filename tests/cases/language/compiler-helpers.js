// The helpers that compilers to ES5 write for classes, enums, spread, iteration and private state.
function typeOf(o) {
  typeOf =
    typeof Symbol === "function" && typeof Symbol.iterator === "symbol"
      ? function (o) {
          return typeof o;
        }
      : function (o) {
          return o && o.constructor === Symbol ? "symbol" : typeof o;
        };
  return typeOf(o);
}
function defineAll(target, list) {
  for (var i = 0; i < list.length; i++) {
    var d = list[i];
    d.enumerable = d.enumerable || false;
    d.configurable = true;
    if ("value" in d) d.writable = true;
    Object.defineProperty(target, d.key, d);
  }
}
function createClass(C, members, statics) {
  if (members) defineAll(C.prototype, members);
  if (statics) defineAll(C, statics);
  return Object.defineProperty(C, "prototype", { writable: false });
}
function protoOf(o) {
  protoOf = Object.setPrototypeOf
    ? Object.getPrototypeOf.bind()
    : function (o) {
        return o.__proto__;
      };
  return protoOf(o);
}
function inherit(Sub, Base) {
  Sub.prototype = Object.create(Base && Base.prototype, {
    constructor: { value: Sub, writable: true, configurable: true },
  });
  if (Base) Object.setPrototypeOf(Sub, Base);
}
function superGet(target, key, receiver) {
  while (!Object.prototype.hasOwnProperty.call(target, key) && (target = protoOf(target)) !== null);
  var d = Object.getOwnPropertyDescriptor(target, key);
  return d.get ? d.get.call(arguments.length < 3 ? target : receiver) : d.value;
}
function checkCall(self, C) {
  if (!(self instanceof C)) throw new TypeError("Cannot call a class as a function");
}
function result(self, made) {
  return made && (typeOf(made) === "object" || typeof made === "function") ? made : self;
}
var Shape = (function () {
  function Shape(name) {
    checkCall(this, Shape);
    this.name = name;
    Shape.count++;
  }
  return createClass(
    Shape,
    [
      {
        key: "area",
        get: function () {
          return 0;
        },
      },
      {
        key: "toString",
        value: function () {
          return "".concat(this.name, ":").concat(this.area);
        },
      },
      {
        key: Symbol.iterator,
        value: function () {
          return [this.name, this.area][Symbol.iterator]();
        },
      },
    ],
    [
      {
        key: "of",
        value: function () {
          for (var n = arguments.length, a = new Array(n), k = 0; k < n; k++) a[k] = arguments[k];
          return new (Function.prototype.bind.apply(this, [null].concat(a)))();
        },
      },
    ],
  );
})();
Shape.count = 0;
var Square = (function (Base) {
  inherit(Square, Base);
  function Square(side) {
    var self;
    checkCall(this, Square);
    self = result(this, protoOf(Square).call(this, "square"));
    self.side = side;
    return self;
  }
  return createClass(Square, [
    {
      key: "area",
      get: function () {
        return this.side * this.side + superGet(protoOf(Square.prototype), "area", this);
      },
      set: function (a) {
        this.side = Math.sqrt(a);
      },
    },
  ]);
})(Shape);
var square = Square.of(3);
square.area = 16;
console.log(
  `${square}`,
  [...square].join(),
  Shape.count,
  square instanceof Shape,
  Object.keys(Square).join(),
  Square.name,
  Square.length,
);
try {
  Square(1);
} catch (e) {
  console.log(e.message);
}

var copyStatics = function (d, b) {
  copyStatics =
    Object.setPrototypeOf ||
    ({ __proto__: [] } instanceof Array &&
      function (d, b) {
        d.__proto__ = b;
      });
  return copyStatics(d, b);
};
var extend =
  (this && this.extend) ||
  function (d, b) {
    copyStatics(d, b);
    function Link() {
      this.constructor = d;
    }
    d.prototype = b === null ? Object.create(b) : ((Link.prototype = b.prototype), new Link());
  };
var assign = function () {
  assign = Object.assign || null;
  return assign.apply(this, arguments);
};
function rest(s, e) {
  var t = {};
  for (var p in s) if (Object.prototype.hasOwnProperty.call(s, p) && e.indexOf(p) < 0) t[p] = s[p];
  for (var i = 0, p = Object.getOwnPropertySymbols(s); i < p.length; i++) if (e.indexOf(p[i]) < 0) t[p[i]] = s[p[i]];
  return t;
}
function spread(to, from, pack) {
  if (pack || arguments.length === 2)
    for (var i = 0, l = from.length, ar; i < l; i++) {
      if (ar || !(i in from)) {
        if (!ar) ar = Array.prototype.slice.call(from, 0, i);
        ar[i] = from[i];
      }
    }
  return to.concat(ar || Array.prototype.slice.call(from));
}
function read(o, n) {
  var m = typeof Symbol === "function" && o[Symbol.iterator];
  if (!m) return o;
  var i = m.call(o),
    r,
    ar = [],
    e;
  try {
    while ((n === void 0 || n-- > 0) && !(r = i.next()).done) ar.push(r.value);
  } catch (error) {
    e = { error: error };
  } finally {
    try {
      if (r && !r.done && (m = i["return"])) m.call(i);
    } finally {
      if (e) throw e.error;
    }
  }
  return ar;
}
var Color;
(function (Color) {
  Color[(Color["Red"] = 0)] = "Red";
  Color[(Color["Blue"] = -1)] = "Blue";
  Color[(Color["Half"] = 0.5)] = "Half";
})(Color || (Color = {}));
console.log(JSON.stringify(Color), Color[Color.Blue], Color[0.5], Color["0"], Color[1]);
var HttpError = (function (Base) {
  extend(HttpError, Base);
  function HttpError(status) {
    var Target = this.constructor,
      self = Base.call(this, "status " + status) || this;
    self.status = status;
    Object.setPrototypeOf(self, Target.prototype);
    if (Error.captureStackTrace) Error.captureStackTrace(self, HttpError);
    return self;
  }
  HttpError.prototype.isFatal = function () {
    return this.status >= 500;
  };
  return HttpError;
})(Error);
var Missing = (function (Base) {
  extend(Missing, Base);
  function Missing() {
    return (Base !== null && Base.apply(this, arguments)) || this;
  }
  return Missing;
})(HttpError);
try {
  throw new Missing(404);
} catch (e) {
  console.log(
    e instanceof Missing,
    e instanceof Error,
    e.isFatal(),
    String(e),
    Object.getOwnPropertyNames(e).join(),
    e.stack.split("\n")[0],
  );
}
var tag = Symbol("tag"),
  merged = assign(assign({}, { a: 1, [tag]: 2 }), { b: [1, , 3], a: "x" });
console.log(
  JSON.stringify(rest(merged, ["a"])),
  rest(merged, [])[tag],
  JSON.stringify(spread(spread([0], merged.b, true), read(new Set("abca"), 2), false)),
);
var secret = new WeakMap();
function privateGet(receiver, state) {
  if (!state.has(receiver)) throw new TypeError("not mine");
  return state.get(receiver);
}
function Counter() {
  secret.set(this, 0);
}
Counter.prototype.next = function () {
  var v;
  return (secret.set(this, ((v = privateGet(this, secret)), ++v)), v);
};
var counter = new Counter();
console.log(counter.next(), counter.next());
try {
  Counter.prototype.next.call({});
} catch (e) {
  console.log(e.message);
}
var source = Object.defineProperty({ live: 1 }, "__esModule", { value: true }),
  barrel = {};
Object.keys(source).forEach(function (k) {
  Object.defineProperty(barrel, k, {
    enumerable: true,
    get: function () {
      return source[k];
    },
  });
});
source.live = "changed";
console.log(barrel.live, (0, Object.keys)(barrel).join(), source.__esModule);
