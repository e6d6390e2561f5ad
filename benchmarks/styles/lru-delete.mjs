// A cache in a plain object, with deletion and a linked list.
function Cache(limit) {
  this.limit = limit;
  this.size = 0;
  this.entries = {};
  this.head = this.tail = null;
}
Object.assign(Cache.prototype, {
  unlink(e) {
    if (e.prev) e.prev.next = e.next;
    else this.head = e.next;
    if (e.next) e.next.prev = e.prev;
    else this.tail = e.prev;
  },
  link(e) {
    e.prev = null;
    e.next = this.head;
    if (this.head) this.head.prev = e;
    else this.tail = e;
    this.head = e;
  },
  get(key) {
    const e = this.entries[key];
    if (!e) return undefined;
    this.unlink(e);
    this.link(e);
    return e.value;
  },
  set(key, value) {
    if (++this.size > this.limit) {
      delete this.entries[this.tail.key];
      this.unlink(this.tail);
      this.size--;
    }
    this.link((this.entries[key] = { key, value }));
  },
});
export function run(n) {
  const keys = Array.from({ length: 900 }, (_, i) => "key" + i),
    cache = new Cache(500);
  let hits = 0,
    seed = 1;
  for (let i = 0; i < n; i++) {
    seed = (seed * 48271) % 2147483647;
    const key = keys[seed % 900];
    if (cache.get(key) === undefined) cache.set(key, i);
    else hits++;
  }
  return hits;
}
