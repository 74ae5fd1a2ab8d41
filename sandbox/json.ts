import type { Json } from './model.js';

export function isJson(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Text that isn't JSON stays as it is, for a schema to refuse. */
export function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Every object in a tree, parents first. */
export function objectsIn(value: unknown, found: Json[] = []): Json[] {
  if (typeof value !== 'object' || value === null) return found;
  if (isJson(value)) found.push(value);
  for (const child of Object.values(value)) objectsIn(child, found);
  return found;
}
