const SHIPPING_CENTS = 490;
const FREE_SHIPPING_FROM_CENTS = 4000;

export function totalCents(lines: { priceCents: number; quantity: number }[]): number {
  const goods = lines.reduce((sum, line) => sum + line.priceCents * line.quantity, 0);
  return goods >= FREE_SHIPPING_FROM_CENTS ? goods : goods + SHIPPING_CENTS;
}
