import fc from 'fast-check';
import { test } from 'vitest';
import { PARSERS, unlessRefused } from './parsers.js';
import { mixedPump, pumped, shortText } from './texts.js';
import { INTERVIEWS } from './turns.js';

const text = fc.oneof(
  { weight: 9, arbitrary: shortText },
  { weight: 1, arbitrary: mixedPump.map((pump) => pumped(pump, 500)) },
);

test.each(Object.entries(PARSERS))('no text crashes the parser: %s', (_name, parser) => {
  fc.assert(
    fc.property(text, (each) => unlessRefused(parser, each)),
    { seed: 8, numRuns: 15 },
  );
});

test('an interview reaches its end, whatever one of its answers is', () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(INTERVIEWS)), text, (name, each) => INTERVIEWS[name](each)),
    { seed: 8, numRuns: 4 },
  );
});
