// Class fields as Babel and esbuild write them, and helpers that only look like theirs.
function _typeof(o) {
  "@babel/helpers - typeof";
  return _typeof = "function" == typeof Symbol && "symbol" == typeof Symbol.iterator ? function (o) { return typeof o; }
    : function (o) { return o && "function" == typeof Symbol && o.constructor === Symbol ? "symbol" : typeof o; }, _typeof(o);
}
function _toPrimitive(t, r) {
  if ("object" != _typeof(t) || !t) return t;
  return ("string" === r ? String : Number)(t);
}
function _toPropertyKey(t) { var i = _toPrimitive(t, "string"); return "symbol" == _typeof(i) ? i : i + ""; }
function _defineProperty(e, r, t) {
  return (r = _toPropertyKey(r)) in e ? Object.defineProperty(e, r, { value: t, enumerable: !0, configurable: !0, writable: !0 }) : e[r] = t, e;
}
var __defProp = Object.defineProperty;
var __defNormalProp = (obj, key, value) => key in obj ? __defProp(obj, key, { enumerable: true, configurable: true, writable: true, value }) : obj[key] = value;
var __publicField = (obj, key, value) => __defNormalProp(obj, typeof key !== "symbol" ? key + "" : key, value);
const defineHidden = (obj, key, value) => __defProp(obj, key, { enumerable: false, configurable: true, writable: true, value });
const assignField = (obj, key, value) => obj[key] = value;
const definePrefixed = (obj, key, value) => __publicField(obj, "_" + key, value);

class Base {
  constructor(isFrozen) { if (isFrozen) Object.freeze(this); }
  set size(value) { console.log("setter " + value); }
}
class Derived extends Base {
  constructor(isFrozen) {
    super(isFrozen);
    assignField(this, "size", 1);
    _defineProperty(this, "size", 2), __publicField(this, "name", "a");
    __publicField(this, "empty");
    defineHidden(this, "hidden", 3);
    definePrefixed(this, "id", 4);
  }
}
const made = new Derived(false);
console.log(JSON.stringify(Object.entries(made)) + made.hidden);
try { new Derived(true); } catch (error) { console.log(error.name); }
function initialize() { __publicField(this, "x", 1); }
try { initialize(); } catch (error) { console.log(error.name); }
