import Stripe from 'stripe';
import { totalCents } from '../cart/total.js';
import { listProducts } from '../catalog/products.js';
import { saveOrder } from '../orders/orders.js';

export interface Item {
  productId: number;
  quantity: number;
}

const stripe = new Stripe(process.env.STRIPE_KEY ?? '');

export async function pay(items: Item[]): Promise<{ orderId: string; clientSecret: string | null }> {
  const products = await listProducts();
  const lines = items.map(({ productId, quantity }) => {
    const product = products.find(({ id }) => id === productId);
    if (!product) throw new Error(`Product ${productId} is out of stock`);
    return { priceCents: product.price_cents, quantity };
  });
  const amount = totalCents(lines);
  const payment = await stripe.paymentIntents.create({ amount, currency: 'eur' });
  return { orderId: await saveOrder(amount, payment.id), clientSecret: payment.client_secret };
}
