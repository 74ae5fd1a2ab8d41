import Fastify from 'fastify';
import { listProducts } from './catalog/products.js';
import { pay, type Item } from './checkout/pay.js';
import { findOrder } from './orders/orders.js';

const app = Fastify({ logger: true });

app.get('/products', listProducts);
app.post<{ Body: Item[] }>('/checkout', (request) => pay(request.body));
app.get<{ Params: { id: string } }>('/orders/:id', async (request, reply) => {
  return (await findOrder(request.params.id)) ?? reply.callNotFound();
});

await app.listen({ port: 8080 });
