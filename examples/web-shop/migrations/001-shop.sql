create table products (
  id serial primary key,
  name text not null,
  price_cents integer not null check (price_cents > 0),
  in_stock integer not null default 0
);

create table orders (
  id uuid primary key default gen_random_uuid(),
  total_cents integer not null,
  payment_id text not null unique,
  placed_at timestamptz not null default now()
);
