import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Command } from 'commander';
import { readTextFile } from '../src/adapters/files/read.js';
import type { Finding, GateResult } from '../src/specification/check-documents/gate.js';
import { rewriteCriterion } from '../src/specification/check-documents/rewrite.js';
import { Refusal } from '../src/refusal.js';
import { capped, excerpt } from '../src/text/phrases.js';

const MAX_LISTED = 12;

export function registerCheck(program: Command): void {
  program
    .command('check')
    .description('run the quality gate on a PRD')
    .argument('<path>', 'a spec in Markdown or Gherkin, or a folder with PRD.md and, if there is one, ADR.md')
    .option('--json', 'print only JSON')
    .option('--model', "add the model's cold read, which sends it the spec")
    .action(async (path: string, options: { json?: boolean; model?: boolean }) => {
      const { checkDocumentsIsolated } = await import('../src/specification/check-documents/gate.js');
      const documents = await readDocuments(path);
      const result = await checkDocumentsIsolated(documents);
      if (options.model) result.warnings.push(...(await readCold(documents)));
      console.log(
        options.json ? JSON.stringify(result, null, 2) : stripVTControlCharacters(describe(result)),
      );
      if (!result.ok) process.exitCode = 1;
    });
}

async function readCold({ prd, name }: { prd: string; name?: string }): Promise<Finding[]> {
  const { loadSettings } = await import('../src/app/settings/load.js');
  const { model } = await loadSettings(process.env, process.cwd());
  if (!model) throw new Refusal('--model needs a model. Set DISCOVER_MODEL (docs/model.md).');
  const { coldCheck } = await import('../src/app/cold-check.js');
  const { readDocument } = await import('../src/specification/check-documents/reader.js');
  return coldCheck(readDocument(prd, name), model);
}

async function readDocuments(path: string): Promise<{ prd: string; adr?: string; name?: string }> {
  // Whatever keeps the path from being examined, the reader names it.
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return { prd: await readTextFile(path), name: path };
  const names = await readdir(path).catch((cause: unknown) => {
    throw new Refusal(`${path} can't be listed. Check its permissions.`, { cause });
  });
  const [prd, adr] = ['PRD.md', 'ADR.md'].map((wanted) =>
    names.includes(wanted) ? wanted : names.find((name) => name.toLowerCase() === wanted.toLowerCase()),
  );
  if (!prd) throw new Refusal(`${path} has no PRD.md. Give the path of the PRD itself.`);
  return {
    prd: await readTextFile(join(path, prd)),
    adr: adr && (await readTextFile(join(path, adr))),
  };
}

function describe({ ok, failures, warnings, criteria, stories, questions, unplaced }: GateResult): string {
  const textByLine = new Map(criteria.map(({ line, text }) => [line, text]));
  const show = (level: string, { code, message, line }: Finding): string => {
    const vague = code === 'untestable_criterion' && line ? textByLine.get(line) : undefined;
    return `${level} ${line ? `line ${line}: ` : ''}${message}${vague ? `\n     Try: ${rewriteCriterion(vague)}` : ''}`;
  };
  const testable = criteria.filter((criterion) => criterion.testable).length;
  const unchecked = criteria.filter((criterion) => criterion.testable === null).length;
  return [
    ...failures.map((finding) => show('FAIL', finding)),
    ...warnings.map((finding) => show('WARN', finding)),
    ...(unplaced.length > 0 ? [`Not placed: ${namesOf(unplaced)}`] : []),
    `Stories: ${stories.length}. Open questions: ${questions.length}.`,
    `${ok ? 'Passed' : 'Failed'}. Failures: ${failures.length}. Warnings: ${warnings.length}. ` +
      `Testable criteria: ${testable} of ${criteria.length}` +
      (unchecked > 0 ? ` (${unchecked} unchecked: not in English).` : '.'),
  ].join('\n');
}

/** A name that recurs, such as a field of every story, is given once. */
function namesOf(unplaced: GateResult['unplaced']): string {
  const firstLines = new Map<string, number>();
  for (const { text, line } of unplaced) if (!firstLines.has(text)) firstLines.set(text, line);
  const names = [...firstLines].map(([text, line]) => `${excerpt(text, 40)} (line ${line})`);
  return capped(names, MAX_LISTED).join('; ');
}
