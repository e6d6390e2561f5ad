// The same order, as records and as JSON. orders.c times both.

export interface Item {
  sku: string;
  cents: number;
  quantity: number;
}

export interface Order {
  discount: number;
  items: Item[];
}

let skuLength = 0;

export function priceRecords(order: Order): number {
  let cents = 0;
  for (const item of order.items) {
    cents += item.cents * item.quantity;
    skuLength = item.sku.length;
  }
  return cents * (1 - order.discount) + skuLength;
}

export function priceJson(order: any): number {
  return priceRecords(order);
}
