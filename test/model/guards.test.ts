import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { figuresIn, inventedFigures, isQuoted } from '../../src/text/quotation.js';
import { redactSecrets } from '../../src/text/secrets/redact.js';
import { readIfThere } from '../../src/adapters/git/scan.js';
import { makeRepo } from '../support/repo.js';

const SEEDED = { seed: 6, numRuns: 300 };
const word = fc.constantFrom(
  ...'cart carts art order Support export café naïve not never the a 50 2.5 p95'.split(' '),
);
const words = fc.array(word, { minLength: 1, maxLength: 12 });
const figure = fc.integer({ min: 0, max: 99_999_999 });

describe('a quotation', () => {
  test('passes exactly when it is a run of whole words of the message', () => {
    const short = fc.array(word, { minLength: 1, maxLength: 2 });
    fc.assert(
      fc.property(short, words, (quote, message) => {
        const isRun = ` ${message.join(' ')} `.includes(` ${quote.join(' ')} `);
        expect(isQuoted(quote.join(' '), message.join(' '))).toBe(isRun);
      }),
      SEEDED,
    );
  });

  test('may differ in case, spacing and quote marks', () => {
    fc.assert(
      fc.property(words, words, words, (before, quote, after) => {
        const message = [...before, ...quote, ...after].join(' \n');
        expect(isQuoted(`“${quote.join(' ').toUpperCase()}”`, message)).toBe(true);
      }),
      SEEDED,
    );
  });

  test.each([
    ['', 'anything'],
    ['...', 'well...'],
    ['5 seconds', 'within 2.5 seconds'],
    ['under 2', 'under 2,000 rows'],
    ['we need PDF', "we don't need PDF"],
  ])('"%s" is not in "%s"', (quote, message) => {
    expect(isQuoted(quote, message)).toBe(false);
  });
});

describe('a figure', () => {
  test('is invented exactly when no source has its value, however it is written', () => {
    const locale = fc.constantFrom('en-US', 'ar-EG', 'en-US-u-nu-fullwide', 'en-US-u-nu-deva');
    fc.assert(
      fc.property(
        fc.array(figure, { minLength: 1 }),
        figure,
        fc.boolean(),
        locale,
        (said, other, repeats, style) => {
          const value = repeats ? (said[0] ?? 0) : other;
          const sources = said.map((each) => `about ${each} rows`);
          const invented = inventedFigures(`Under ${value.toLocaleString(style)}ms.`, sources);
          expect(invented).toEqual(said.includes(value) ? [] : [String(value)]);
        },
      ),
      SEEDED,
    );
  });

  test('is never invented by the text that it came from', () => {
    const piece = fc.oneof(
      word,
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('one', 'hundred', 'and', 'day'),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(inventedFigures(pieces.join(' '), [pieces.join(' ')])).toEqual([]);
      }),
      SEEDED,
    );
  });

  test.each([
    ['2k, 2,000 or two thousand', ['2000']],
    ['three hundred and twenty-one users', ['321']],
    ['99.9% within one second', ['99.9', '1']],
    ['no one uses the old one', []],
  ])('"%s" has %j', (text, figures) => {
    expect(figuresIn(text)).toEqual(figures);
  });
});

describe('secrets', () => {
  test('are taken out, and the words around them stay', () => {
    const shape = fc.constantFrom(
      'xoxb-1',
      'sk-ant-',
      'sk_live_',
      'ghp_',
      'AIza',
      'Bearer ',
      'API_KEY=',
      'password: ',
      '"apiKey": "',
      'https://hooks.slack.com/services/',
    );
    const random = fc.stringMatching(/^[A-Za-z0-9]{30,40}$/).map((text) => `${text}x7`);
    fc.assert(
      fc.property(words, shape, random, words, (before, prefix, secret, after) => {
        const [start, end] = [before.join(' '), after.join(' ')];
        const redacted = redactSecrets(`${start} ${prefix}${secret} ${end}`);
        expect(redacted).not.toContain(secret.slice(-12));
        expect([redacted.startsWith(start), redacted.endsWith(end)]).toEqual([true, true]);
      }),
      SEEDED,
    );
  });

  test('a private key goes, even one that was cut short', () => {
    const opening = ['-----BEGIN', 'RSA PRIVATE KEY-----'].join(' ');
    expect(redactSecrets(`Use ${opening}\nabc\n-----END RSA PRIVATE KEY----- here`)).toBe(
      'Use [redacted] here',
    );
    expect(redactSecrets(`Use ${opening}\nabc`)).toBe('Use [redacted]');
  });

  test.each([
    'Password: required, at least 12 characters',
    'Reset token: 15-minute expiry',
    'Send a Bearer token with each risk-assessment-for-the-quarter',
    'Set STRIPE_SECRET_KEY in the environment; p95 < 200ms',
  ])('"%s" is no secret', (text) => {
    expect(redactSecrets(text)).toBe(text);
  });

  test('a scan opens no .env or key file, whatever links to it', async () => {
    const files = ['.env', '.env.local', 'prod.env', 'certs/server.pem', 'tls.key', 'id_ed25519', '.npmrc'];
    const root = makeRepo(Object.fromEntries([...files, 'notes.md'].map((file) => [file, 'text'])));
    for (const [index, file] of [...files, '.git/config'].entries()) {
      symlinkSync(file, join(root, `${index}.md`));
      expect([await readIfThere(root, file), await readIfThere(root, `${index}.md`)]).toEqual([
        undefined,
        undefined,
      ]);
    }
    symlinkSync('notes.md', join(root, 'AGENTS.md'));
    expect(await readIfThere(root, 'AGENTS.md')).toBe('text');
  });
});
