import type { Edition } from '../../../schemas/edition.js';
import type { Amends, Description } from '../../../schemas/publish.js';
import type { Section, Statement } from '../../../schemas/spec.js';
import { gistOf } from '../../specification/amendments.js';
import { buildable } from '../../specification/fix.js';
import { nameOf, statementsIn } from '../../specification/statements.js';
import { inert } from '../../text/inert.js';
import { oneLine } from '../../text/lists.js';
import { blocks, bullets, code, link, paragraph } from '../../text/markdown.js';
import { excerpt } from '../../text/phrases.js';
import { bodyOf, type Line } from '../tickets/body.js';
import { mergeBodyIsolated } from '../tickets/merge.js';

type Words = { title: string; body: string };

const MAX_TITLE_CHARS = 200;
const MAX_PROBLEM_CHARS = 1000;
const MAX_LINE_CHARS = 300;
const MAX_LINES = 15;

const item = (key: string, words: string): Line => ({
  key,
  text: bullets([inert(excerpt(`${key}: ${words}`, MAX_LINE_CHARS))]),
});
const stated = ({ id, text }: Statement): Line => item(id, text);

function section(key: string, items: Line[]): Line[] {
  const rest = items.length - MAX_LINES;
  const more = rest > 0 ? [{ key: `more ${key}`, text: `- ${key}, ${rest} more: see the spec.` }] : [];
  return items.length > 0 ? [{ key, text: `### ${key}` }, ...items.slice(0, MAX_LINES), ...more] : [];
}

/** The part of a request that follows the spec. `amends` is the merged request that came before. */
export function descriptionOf({ spec: whole, approvals, amendments }: Edition, amends?: Amends): Description {
  const spec = buildable(whole);
  const listOf = (name: Section): Line[] => statementsIn(spec, name).map(stated);
  const news = amendments.slice(amends?.amendments ?? 0);
  const named = new Set(news.flatMap(({ added, changed }) => [...added, ...changed]));
  const approvers = approvals.map(({ by }) => inert(by.name)).join(', ');
  const name = inert(excerpt(oneLine(nameOf(whole)), MAX_TITLE_CHARS));
  const opening = amends && `This amends the spec that ${link(`#${amends.number}`, amends.url)} merged.`;
  return {
    title: `${amends ? 'Amend the spec' : 'Spec'}: ${name}`,
    amendments: amendments.length,
    lines: [
      ...(opening
        ? [{ key: 'amends', text: news.length > 0 ? opening : `${opening} It adds the plan.` }]
        : []),
      ...statementsIn(spec, 'problem')
        .slice(0, MAX_LINES)
        .map(({ id, text }) => ({ key: id, text: paragraph(inert(excerpt(text, MAX_PROBLEM_CHARS))) })),
      ...section('What changed', [
        ...news.map((each) => item(`Amendment ${each.number}`, gistOf(each))),
        ...listOf('criterion').filter(({ key }) => named.has(key)),
      ]),
      ...section('Stories', listOf('story')),
      ...section('Non-goals', listOf('non_goal')),
      ...section('Open questions', listOf('question')),
      ...(approvers ? [{ key: 'approvers', text: paragraph(`Approved by ${approvers}.`) }] : []),
    ],
  };
}

export function describePull(edition: Edition, folder: string, amends?: Amends): Words {
  const { title, lines } = descriptionOf(edition, amends);
  const thread = edition.spec.link ? link('its Slack thread', edition.spec.link) : 'its Slack thread';
  return {
    title,
    body: blocks(
      bodyOf(lines),
      `The spec is in ${code(`${folder}/`)}. Start with \`PRD.md\`, whose footnotes say who asked for what.`,
      `To change it, amend it in ${thread}. Amendments and the plan arrive here as commits.`,
    ),
  };
}

/** Brings a request from any of `versions` to the last of them. What people wrote stays. */
export async function redescribe(found: Words, versions: Description[]): Promise<Words> {
  const wanted = versions.at(-1);
  if (!wanted) return found;
  const earlier = versions.map(({ lines }) => lines);
  return {
    title: versions.some(({ title }) => title === found.title) ? wanted.title : found.title,
    body: (await mergeBodyIsolated(found.body, earlier, wanted.lines)).body,
  };
}
