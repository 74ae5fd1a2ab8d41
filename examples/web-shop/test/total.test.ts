import { expect, test } from 'vitest';
import { totalCents } from '../src/cart/total.js';

test('shipping is free from 40 euros', () => {
  expect(totalCents([{ priceCents: 3999, quantity: 1 }])).toBe(4489);
  expect(totalCents([{ priceCents: 2000, quantity: 2 }])).toBe(4000);
});
