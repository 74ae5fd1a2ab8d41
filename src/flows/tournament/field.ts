import { buildSchema } from '../../../schemas/discovery.js';
import type { Field, Weights } from '../../../schemas/tournament.js';
import { MIN_CONFIDENCE, rankDiscovery } from '../pick/targets/rank.js';
import { parseJson, parseWith } from '../../adapters/files/read.js';
import { isolated } from '../../adapters/process/isolated.js';
import { Refusal } from '../../refusal.js';
import { counted } from '../../text/phrases.js';
import { readBacklog, type Reading } from './backlog.js';
import { headerKey, NAME_HEADERS } from './columns.js';
import { checkCount, checkNames, parseNames, tidy } from './names.js';
import { isNumber } from './numbers.js';
import { hasNumberColumns, sheetFromCsv, sheetFromItems } from './sheet.js';

/**
 * Reads candidates from text that `decodeText` gave. `name` is what a refusal calls the file. After
 * `needs_weights`, call again with the weights.
 */
export function readField(saved: string, name: string, weights?: Weights): Reading {
  const text = unfenced(saved);
  if (text.trim() === '') throw new Refusal(`${name} is empty. A tournament needs at least one candidate.`);
  const isJson = /\.json$/i.test(name) || /^(?:\/\/[^\n]*\n){0,20}(?:\{|\[\s*[{"\]])/.test(text.trimStart());
  if (isJson) return readJson(text, name, weights);
  const sheet = sheetFromCsv(text, name);
  if (sheet) return readBacklog(sheet, name, weights);
  if (hasNumberColumns(text)) {
    throw new Refusal(`${name} has no header row. Add one that names the columns, such as: name,score`);
  }
  const listedNames = parseNames(text);
  const headed = NAME_HEADERS.includes(headerKey(listedNames[0]?.name ?? ''));
  return { kind: 'names', entrants: checkNames(listedNames.slice(headed ? 1 : 0), name) };
}

/** Text copied from a chat keeps its code fence. The opening line stays as an empty one, so rows keep their numbers. */
function unfenced(text: string): string {
  const trimmed = text.trimEnd();
  const fenced = /^```\w*\n/.test(trimmed) && trimmed.endsWith('\n```');
  return fenced ? trimmed.slice(trimmed.indexOf('\n'), -3) : text;
}

function readJson(text: string, name: string, weights?: Weights): Reading {
  const json = parseJson(text, name);
  if (typeof json === 'object' && json !== null && ('skill_targets' in json || 'verdict' in json)) {
    if (weights)
      throw new Refusal(`${name} is a discovery file. Its scores are fixed, so it takes no weights.`);
    return { kind: 'field', field: discoveryField(text, json, name) };
  }
  const items = itemsOf(json, name);
  if (!items.every((item) => typeof item === 'string'))
    return readBacklog(sheetFromItems(items, name), name, weights);
  const entrants = items.map((item, index) => ({ name: tidy(item), row: index + 1, values: [] }));
  return { kind: 'names', entrants: checkNames(entrants, name) };
}

/** A list, an object around one, or an object from name to score. */
function itemsOf(json: unknown, name: string): unknown[] {
  if (Array.isArray(json)) return json;
  const fields: [string, unknown][] = typeof json === 'object' && json !== null ? Object.entries(json) : [];
  const lists = fields.filter(([, value]) => Array.isArray(value));
  const [, list] = lists.find(([key]) => lists.length === 1 || headerKey(key) === 'candidates') ?? [];
  if (Array.isArray(list)) return list;
  const scored = fields.every(
    ([, value]) => typeof value === 'number' || (typeof value === 'string' && isNumber(value)),
  );
  if (fields.length > 0 && scored) return fields.map(([key, score]) => ({ name: key, score }));
  throw new Refusal(
    `${name} holds no list of candidates. Expected JSON like [{"name": "Gift cards", "score": 3}].`,
  );
}

function discoveryField(text: string, json: unknown, name: string): Field {
  const { verdict, candidates, hidden, warnings, sortedBy } = rankDiscovery(text, name);
  if (verdict !== 'BUILD')
    throw new Refusal(`${name} has the verdict ${verdict}, so it has no targets to compare.`);
  checkCount(candidates.length, `${name}, at a confidence of ${MIN_CONFIDENCE} or more,`);
  const byId = new Map(candidates.map((target) => [target.id, target]));
  // Seeds follow the file, not the ranking.
  const entrants = parseWith(buildSchema, json, name).skill_targets.flatMap(({ id }, index) => {
    const score = byId.get(id)?.[sortedBy];
    if (score === null) {
      const why = warnings.find((warning) => warning.startsWith(`${id} is unscored`)) ?? `${id} is unscored.`;
      throw new Refusal(`${name}: ${why} A tournament needs a score for every target.`);
    }
    return score === undefined ? [] : [{ name: id, row: index + 1, values: [score] }];
  });
  const left = `Left out ${counted(hidden.length, 'target')} with confidence below ${MIN_CONFIDENCE}.`;
  return {
    entrants,
    scorer: { kind: 'discovery', by: sortedBy },
    notes: hidden.length > 0 ? [left, ...warnings] : warnings,
  };
}

export const readFieldIsolated = isolated(import.meta.url, readField, {
  doing: (_text, name) => `Reading ${name}`,
  advice: 'Send a file with fewer rows or columns.',
  isSmall: (text) => text.length <= 20_000,
});
