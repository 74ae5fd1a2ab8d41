import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { redactSecrets } from '../../src/text/secrets/redact.js';
import learnt from '../../src/text/secrets/weights.json' with { type: 'json' };
import { rewriteStrings } from '../../src/text/strings.js';
import { secretsFingerprint } from '../../training/secret-examples.js';

test.each([
  ['Log in with password=swordfish, then export.', 'Log in with password=[redacted], then export.'],
  ['the admin pw for their dashboard is steepTime!4482', 'the admin pw for their dashboard is [redacted]'],
  ['password=hunter2', 'password=[redacted]'],
  ['{"key":"size","page":12,"pw":"Maple9Otter","ok":1}', '{"key":"size","page":12,"pw":"[redacted]","ok":1}'],
  ['The staging password is Tr0ub4dor&3.', 'The staging password is [redacted].'],
  ['Password: hunter22', 'Password: [redacted]'],
  ['DB_PASSWORD = letmein', 'DB_PASSWORD = [redacted]'],
  ['password = "correct horse battery"', 'password = "[redacted]"'],
  ['{"password": "open sesame"}', '{"password": "[redacted]"}'],
  ['Server=db;Pwd=s3cr3t!', 'Server=db;Pwd=[redacted]'],
  ['Use postgres://shop:s3cret@db.example/orders', 'Use postgres://[redacted]@db.example/orders'],
  ['redis://:p@ss1@cache.example', 'redis://[redacted]@cache.example'],
  ['https://api.example/v1?access_token=9f8e7d6c5b4a', 'https://api.example/v1?access_token=[redacted]'],
  ['?sort_key=name&password=okapi', '?sort_key=name&password=[redacted]'],
  ['api key: `a1b2c3d4e5f6`', 'api key: `[redacted]`'],
])('%s loses its secret', (text, redacted) => {
  expect(redactSecrets(text)).toBe(redacted);
  expect(redactSecrets(redacted)).toBe(redacted);
});

test.each([
  'and the admin pw is «hunter2Zebra»',
  'also the pw is «Maple9Otter»',
  'also the vendor sandbox creds: larkspur / «Maple8Otter»',
  'creds for the portal are qa_user1 / «MapleOtter»',
  'log in with larkspur/«maple8»',
  'the pw for db.staging is «MAPLE-2291», I think',
  'pw -> «2024summer»',
  'the password is «maple9(otter);x».',
  'wifi pass: `«purple-monkey-dishwasher»`',
  '*Password:*\n«notes.v2.txt»',
  'the door PIN is «4821»',
  'the key is «maple9otter»',
  'you can log in using «Maple9Otter»',
  'the shared login is support, and its password is still «correct horse teapot staple»',
])('%s goes by its place, whatever it resembles', (marked) => {
  const redacted = marked.replace(/«.*?»/g, '[redacted]');
  expect(redactSecrets(marked.replace(/[«»]/g, ''))).toBe(redacted);
  expect(redactSecrets(redacted)).toBe(redacted);
});

test.each([
  'The password is required at checkout',
  'The password is case-sensitive!',
  'login: SSO/SAML',
  'Reset a password (US-001). Let pass: AC-003',
  'password: hashedPassword,',
  'password: at least 12 characters',
  'the token expires after 15 minutes',
  'Password: 12-character minimum',
  'The password is argon2id-hashed, and the secret is AES-256-GCM encrypted',
  'The token is base64url encoded; the API key is read-only',
  'Given the password is "wrong", when I log in, then I see an error',
  'token: RS256',
  'password = at least 12 characters',
  'MAX_TOKEN=500 and SORT_KEY=created_at',
  'Set DB_PASSWORD=<your password>, API_KEY=${API_KEY} or password=***',
  'Clone ssh://git@forge.example/shop.git',
  'postgres://user:password@host/db',
  'password=process.env.DB_PASSWORD',
  'The primary key is order_id2024',
])('%s comes through whole', (text) => {
  expect(redactSecrets(text)).toBe(text);
});

test('the weights are those of the examples and the feature code', () => {
  expect(learnt.fingerprint, 'Run `npm run train`.').toBe(secretsFingerprint());
});

test('a value that stands alone, as an id does in an event, is never taken for a secret', () => {
  const ids = ['U04QX7LM2ZB', '1798703220.000100', 'k9Xv2mQp7LwZq81LmX0p', '5bef203b9c1d4e77.12'];
  expect(ids.map(redactSecrets)).toEqual(ids);
});

test('none of the labelled messages is taken for a secret', () => {
  const texts: string[] = [];
  for (const folder of ['training', 'bench']) {
    const root = new URL(`../../${folder}/`, import.meta.url);
    for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
      if (!name.endsWith('.jsonl') || name === 'secrets.jsonl') continue;
      for (const line of readFileSync(new URL(name, root), 'utf8').split('\n').filter(Boolean))
        rewriteStrings(JSON.parse(line), (text, key) => (key === 'text' && texts.push(text), text));
    }
  }
  expect(texts.length).toBeGreaterThan(1000);
  expect(texts.filter((text) => redactSecrets(text) !== text)).toEqual([]);
});
