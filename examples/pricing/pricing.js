// A pricing rule that takes and returns records, and asks its host for tax rates.

/**
 * A fraction, or a negative number for an unknown country.
 * @type {(country: string) => number}
 */
import { tax_rate } from "jsvm:host";

/**
 * @typedef {Object} Order
 * @property {number} unitCents
 * @property {number} quantity
 * @property {boolean} isMember
 * @property {string} country
 */

/**
 * @typedef {Object} Quote
 * @property {number} netCents
 * @property {number} taxCents
 * @property {string} offer The name of the discount.
 */

const OFFERS = [
  { name: "bulk", discount: 0.15, appliesTo: (order) => order.quantity >= 100 },
  { name: "member", discount: 0.05, appliesTo: (order) => order.isMember },
  { name: "none", discount: 0, appliesTo: () => true },
];

/**
 * Prices an order with the best offer that applies.
 * @param {Order} order
 * @returns {Quote}
 */
export function quote(order) {
  const rate = tax_rate(order.country);
  if (rate < 0) throw new RangeError(`we don't ship to ${order.country}`);
  const offer = OFFERS.find(({ appliesTo }) => appliesTo(order));
  const netCents = Math.round(order.unitCents * order.quantity * (1 - offer.discount));
  return { netCents, taxCents: Math.round(netCents * rate), offer: offer.name };
}
