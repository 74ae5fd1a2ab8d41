export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Of an even number of values, the higher middle one. */
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Such as "3 of 8 (37.5%)". */
export const share = (some: number, all: number): string =>
  `${some} of ${all} (${((100 * some) / all).toFixed(1)}%)`;

export async function timed<Result>(work: () => Promise<Result>): Promise<[ms: number, result: Result]> {
  const startMs = performance.now();
  const result = await work();
  return [performance.now() - startMs, result];
}
