// Prices an order. c_harness/checkout.cpp gives each of its threads an instance.

export type Tier = "standard" | "gold";

export interface LineItem {
  sku: string;
  unitCents: number;
  quantity: number;
}

export interface Order {
  tier: Tier;
  items: LineItem[];
  /** A fraction of the subtotal. */
  coupon?: number;
}

export interface Receipt {
  totalCents: number;
  /** One line for each discount. */
  discounts: string[];
}

class OrderError extends Error {
  override name = "OrderError";

  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

function priceItem({ sku, unitCents, quantity }: LineItem): number {
  if (quantity <= 0) throw new OrderError(`${sku} has no quantity`, "E_QUANTITY");
  return unitCents * quantity;
}

export function priceOrder(order: Order): Receipt {
  let totalCents = 0;
  for (const item of order.items) totalCents += priceItem(item);
  const discounts: string[] = [];
  const applyDiscount = (name: string, fraction: number) => {
    const cents = Math.round(totalCents * fraction);
    totalCents -= cents;
    discounts.push(`${name}: ${cents}`);
  };
  if (order.tier === "gold") applyDiscount("gold", 0.1);
  if (order.coupon !== undefined) applyDiscount("coupon", order.coupon);
  return { totalCents, discounts };
}
