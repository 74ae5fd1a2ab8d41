/** This file runs from `dist/cli` once built, and from `cli` under tsx. */
export const PACKAGE_ROOT = new URL(import.meta.url.endsWith('.ts') ? '../' : '../../', import.meta.url);
