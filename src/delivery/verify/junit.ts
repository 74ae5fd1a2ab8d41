import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { z } from 'zod';
import { isolated } from '../../adapters/process/isolated.js';
import type { TestResult } from '../../../schemas/verify.js';
import { decodeText, parseWith } from '../../adapters/files/read.js';
import { Refusal } from '../../refusal.js';

const LISTS = new Set(['testsuites', 'testsuite', 'testcase']);
const NOT_RUN = new Set(['notrun', 'disabled', 'skipped', 'ignored']);

const parser = new XMLParser({
  ignoreAttributes: (name) => !['name', 'classname', 'status'].includes(name),
  attributeNamePrefix: '@',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  removeNSPrefix: true,
  htmlEntities: true,
  isArray: (name) => LISTS.has(name),
  stopNodes: ['failure', 'error', 'skipped', 'system-out', 'system-err'].map((name) => `*.${name}`),
});

const caseSchema = z.object({
  '@name': z.string().default(''),
  '@classname': z.string().default(''),
  '@status': z.string().default(''),
  failure: z.unknown().optional(),
  error: z.unknown().optional(),
  skipped: z.unknown().optional(),
});

const suiteSchema = z.object({
  '@name': z.string().default(''),
  testcase: z.array(caseSchema).default([]),
  get testsuite() {
    return z.array(suiteSchema).optional();
  },
  get testsuites() {
    return z.array(suiteSchema).optional();
  },
});
type Suite = z.infer<typeof suiteSchema>;

function outcomeOf(test: z.infer<typeof caseSchema>): TestResult['outcome'] {
  if (test.failure || test.error || test['@status'] === 'failed') return 'failed';
  return test.skipped || NOT_RUN.has(test['@status']) ? 'skipped' : 'passed';
}

function resultsIn(suite: Suite, names: string[], report: string): TestResult[] {
  return [
    ...suite.testcase.map((test): TestResult => {
      const parts = new Set([...names, test['@classname'], test['@name']].filter(Boolean));
      return { kind: 'result', name: [...parts].join(' > '), outcome: outcomeOf(test), report };
    }),
    ...(suite.testsuite ?? []).flatMap((inner) => resultsIn(inner, [...names, inner['@name']], report)),
    ...(suite.testsuites ?? []).flatMap((inner) => resultsIn(inner, names, report)),
  ];
}

function parse(xml: string, name: string): unknown {
  const validity = XMLValidator.validate(xml);
  if (validity !== true)
    throw new Refusal(
      `${name} isn't a whole JUnit XML report. Line ${validity.err.line}: ${validity.err.msg.replace(/\s+/g, ' ')}`,
    );
  try {
    return parser.parse(xml);
  } catch (cause) {
    throw new Refusal(`${name} can't be read as JUnit XML. ${String(cause)}`, { cause });
  }
}

export function readJUnit(text: string, name: string): TestResult[] {
  const xml = text.trimStart();
  if (xml === '') throw new Refusal(`${name} is empty. Did the test run finish?`);
  const root = parseWith(suiteSchema, parse(xml, name), name);
  if (!root.testsuite && !root.testsuites)
    throw new Refusal(`${name} is XML, but not a JUnit report: it has no <testsuites> or <testsuite>.`);
  return resultsIn(root, [], name);
}

const readReport = (bytes: Uint8Array, name: string): TestResult[] =>
  readJUnit(decodeText(bytes, name), name);

export const readJUnitIsolated = isolated(import.meta.url, readReport, {
  doing: (_bytes, name) => `Reading ${name}`,
  advice: "Send a report of only this spec's tests.",
  isSmall: (bytes) => bytes.length <= 50_000,
});
