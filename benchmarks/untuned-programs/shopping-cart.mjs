// Prices carts under a list of promotions, and prints receipts.
import { random, randomInt, resetRandom } from "../random.mjs";

const sumAmounts = (lines) => lines.reduce((sum, line) => sum + line.product.price * line.quantity, 0);
const formatMoney = (cents) => `$${(cents / 100).toFixed(2)}`;

class CategoryDiscount {
  constructor(category, rate) {
    Object.assign(this, { category, rate, name: `${100 * rate}% off ${category}` });
  }

  computeSaving(lines) {
    return Math.round(this.rate * sumAmounts(lines.filter((line) => line.product.category === this.category)));
  }
}

class ThirdIsFree {
  name = "Three for two";

  computeSaving(lines) {
    return lines.reduce((sum, { product, quantity }) => sum + (product.tags.includes("bundle") ? Math.floor(quantity / 3) * product.price : 0), 0);
  }
}

class Voucher {
  constructor(minimum, amount) {
    this.minimum = minimum;
    this.amount = amount;
    this.name = `${formatMoney(amount)} voucher`;
  }

  computeSaving(lines) {
    return sumAmounts(lines) >= this.minimum ? this.amount : 0;
  }
}

function printReceipt(lines, promotions) {
  const savings = promotions.map((promotion) => [promotion.name, -promotion.computeSaving(lines)]).filter(([, amount]) => amount < 0);
  const rows = [...lines.map((line) => [`${line.quantity} x ${line.product.name}`, sumAmounts([line])]), ...savings];
  rows.push(["Total", rows.reduce((sum, [, amount]) => sum + amount, 0)]);
  return rows.map(([label, amount]) => label.padEnd(28, ".") + formatMoney(amount).padStart(10)).join("\n");
}

export function run(n) {
  resetRandom();
  const categories = ["books", "garden", "toys", "food"];
  const products = Array.from({ length: 200 }, (_, i) => ({
    name: `Item ${i}`, price: 99 + randomInt(4000), category: categories[randomInt(4)], tags: random() < 0.3 ? ["new", "bundle"] : ["new"],
  }));
  const promotions = [new CategoryDiscount("books", 0.25), new CategoryDiscount("toys", 0.5), new ThirdIsFree(), new Voucher(20000, 1000)];
  let total = 0;
  for (let i = 0; i < 300 * n; i++) {
    const lines = Array.from({ length: 1 + randomInt(8) }, () => ({ product: products[randomInt(200)], quantity: 1 + randomInt(4) }));
    total += printReceipt(lines, promotions).length;
  }
  return total;
}
