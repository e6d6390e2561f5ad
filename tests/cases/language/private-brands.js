// Each evaluation of a class has its own private names, even on one object.
const show = (...values) => console.log(JSON.stringify(values));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

const defineType = () =>
  class Type {
    #value = 1;
    static #count = 0;
    #double() { return 2 * this.#value; }
    static has(object) { return [#value in object, #double in object, #count in object]; }
    static read(object) { return [++object.#value, object?.#double()]; }
    static count(type) { return ++type.#count; }
  };
const Metres = defineType(), Seconds = defineType();
show(Metres.has(new Metres()), Metres.has(new Seconds()), Metres.has(Metres), Metres.has(Seconds), Metres.has({}));
show(Metres.read(new Metres()), attempt(() => Metres.read(new Seconds())), attempt(() => Metres.read(1)));
show(Metres.count(Metres), attempt(() => Metres.count(Seconds)), Seconds.count(Seconds));

const mixin = (Base, name) =>
  class extends Base {
    #name = name;
    get #label() { return `${this.#name} of ${this.id}`; }
    set #label(text) { this.#name = text + this.id; }
    rename(text) { super.rename?.(text); this.#label = text + name; }
    labels() { return [...(super.labels?.() ?? []), this.#label]; }
    static has(object) { return #name in object; }
  };
const First = mixin(class { id = 7; }, "a"), Second = mixin(First, "b"), Third = mixin(Second, "c");
const mixed = new Third();
show(mixed.labels(), mixed.rename("new "), mixed.labels(), Object.keys(mixed));
show(Third.has(mixed), Third.has(new Second()), Second.has(new Second()), attempt(() => Third.prototype.labels.call(new Second())));

const Identity = function (object) { return object; };
const target = { id: 0 };
const stampers = [mixin(Identity, "x"), mixin(Identity, "y")];
show([0, 1, 0, 1].map((index) => attempt(() => stampers[index].has(new stampers[index](target)))));
