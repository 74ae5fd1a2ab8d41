import { database } from '../database.js';

export async function listProducts(): Promise<{ id: number; name: string; price_cents: number }[]> {
  const { rows } = await database.query('select id, name, price_cents from products where in_stock > 0');
  return rows;
}
