import { database } from '../database.js';

export async function saveOrder(totalCents: number, paymentId: string): Promise<string> {
  const sql = 'insert into orders (total_cents, payment_id) values ($1, $2) returning id';
  const { rows } = await database.query(sql, [totalCents, paymentId]);
  return rows[0].id;
}

export async function findOrder(id: string): Promise<{ total_cents: number; placed_at: Date } | undefined> {
  const { rows } = await database.query('select total_cents, placed_at from orders where id = $1', [id]);
  return rows[0];
}
