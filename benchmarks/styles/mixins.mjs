// Class mixins, each applied to several bases.
const Moving = (Base) =>
  class extends Base {
    move(dt) {
      this.x += this.speed() * dt;
      return this;
    }
  };
const Damaged = (Base) =>
  class extends Base {
    health = 100;
    hit(amount) {
      this.health -= amount;
      if (this.health < 0) this.health = 100;
      return this;
    }
  };
class Ship {
  constructor() {
    this.x = 0;
  }
  speed() {
    return 1.5;
  }
}
class Tank {
  constructor() {
    this.armour = 3;
    this.x = 0;
  }
  speed() {
    return 0.5 / this.armour;
  }
}
class Frigate extends Damaged(Moving(Ship)) {}
class Panzer extends Moving(Damaged(Tank)) {}
export function run(n) {
  const units = Array.from({ length: 64 }, (_, i) => (i % 3 ? new Frigate() : new Panzer()));
  for (let i = 0; i < n; i++) units[i & 63].move(0.1).hit(i & 7);
  return Math.round(units.reduce((sum, unit) => sum + unit.x + unit.health, 0));
}
