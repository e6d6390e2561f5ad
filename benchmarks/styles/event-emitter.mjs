// An ES5 event emitter: listeners by name, `arguments` and `apply`.
function Emitter() {
  this._events = Object.create(null);
}
Emitter.prototype.on = function (name, listener) {
  (this._events[name] || (this._events[name] = [])).push(listener);
  return this;
};
Emitter.prototype.emit = function (name) {
  var listeners = this._events[name];
  if (!listeners) return false;
  var values = Array.prototype.slice.call(arguments, 1);
  for (var i = 0; i < listeners.length; i++) listeners[i].apply(this, values);
  return true;
};
export function run(n) {
  var emitter = new Emitter(),
    total = 0,
    names = ["open", "data", "close", "idle"];
  emitter
    .on("open", function (id) {
      total += id & 3;
    })
    .on("data", function (id, text) {
      total += text.length;
    });
  emitter
    .on("data", function () {
      total++;
    })
    .on("close", function () {
      total += arguments.length;
    });
  for (var i = 0; i < n; i++) emitter.emit(names[i & 3], i, "chunk");
  return total;
}
