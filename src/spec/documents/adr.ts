import type { Fact } from '../../../schemas/fact.js';
import { withoutStop } from '../../interview/lists.js';
import { isEnglish, lowerFirst, startsWithVerb, titleOf } from '../reading/english.js';
import type { Adr, Option, Spec, Statement } from './model.js';
import {
  assumed,
  basisOf,
  constraintOf,
  listed,
  merged,
  phrase,
  said,
  sentence,
  stated,
} from './statements.js';

const STATUS_QUO =
  /\b(?:do(?:ing)? nothing|status quo|leav(?:e|ing) (?:it|things)|as (?:it is|is|they are))\b/i;
const PURPOSE = /^(?:so|because of|due to|in order to|to) /i;
const CLAUSE =
  /^(?:it|we|they|that(?! way)|this|there|the|our|nobody|no one|its|thats)\b|\b(?:is|are|can|have|has|would|will|don['’]?t)\b|^\w+ \w+[^s ]s (?:it|them|the|an?)\b/i;
/** A reason such as "Redis evicts them" is a fact to allow for, and would read as nonsense if listed as a gain. */
const GAIN = /^(?:it|we|they|that|this|nobody|no|less|fewer|low|our team)\b/i;
const MAX_QUOTED_CONSTRAINTS = 3;

const choiceOf = (fact: Fact): string => fact.detail?.decision ?? fact.text;
const reasonOf = (fact: Fact): string => (fact.detail?.reason ?? '').replace(/^(?=is )/i, 'it ');

function decisionText(fact: Fact): string {
  const choice = choiceOf(fact);
  const reason = reasonOf(fact);
  const lead = startsWithVerb(choice)
    ? 'We will '
    : /^an? (?!.*\b(?:will|is|should|does)\b)/i.test(choice)
      ? 'We will use '
      : '';
  const will = lead && isEnglish(choice) ? lead + lowerFirst(choice) : choice;
  if (!reason) return sentence(will);
  if (/^(?:so that|in order to|due to|because of) /i.test(reason)) return sentence(`${will}, ${reason}`);
  const follows =
    isEnglish(fact.text) &&
    CLAUSE.test(reason) &&
    !PURPOSE.test(reason) &&
    !/^that way/i.test(reason) &&
    !choice.includes('. ');
  return follows
    ? sentence(`${will}, because ${lowerFirst(reason)}`)
    : `${sentence(will)} ${sentence(`Reason: ${lowerFirst(reason)}`)}`;
}

function gainOf(fact: Fact): Statement {
  const reason = reasonOf(fact);
  if (PURPOSE.test(reason) || /^that way/i.test(reason)) {
    return stated(
      fact,
      reason
        .replace(/^(?:so that|so|that way),? /i, '')
        .replace(/^(?:in order )?to /i, 'We ')
        .replace(/^(?:because of|due to) /i, 'It allows for '),
    );
  }
  return stated(
    fact,
    CLAUSE.test(reason) && !GAIN.test(reason) ? `It allows for the fact that ${lowerFirst(reason)}` : reason,
  );
}

/** An option as the object of a sentence. */
function named(option: string): string {
  return startsWithVerb(option) || !isEnglish(option) || CLAUSE.test(option)
    ? `“${option}”`
    : lowerFirst(option);
}

/** What the decision costs: the limits it works in, the options it gives up, or else what it leaves undone. */
function costsOf(facts: Fact[], nonGoals: Statement[]): Statement[] {
  const limits = said(facts, 'constraints.integrations', 'constraints.quality');
  const givenUp = said(facts, 'design.options').filter(
    (fact) => !fact.detail?.reason && !STATUS_QUO.test(fact.text),
  );
  const inline = (statements: Statement[]): string[] =>
    statements.map(({ text }) => lowerFirst(withoutStop(text)));
  const bounds =
    limits.length > MAX_QUOTED_CONSTRAINTS
      ? 'The constraints listed under Context narrow how it can be built'
      : `Constraints narrow how it can be built: ${inline(merged(limits.map(constraintOf))).join('; ')}`;
  const costs = [
    ...(limits.length > 0 ? [{ text: sentence(bounds), basis: basisOf(...limits) }] : []),
    ...(givenUp.length > 0
      ? [
          {
            text: sentence(`It rules out ${listed([...new Set(givenUp.map((fact) => named(fact.text)))])}`),
            basis: basisOf(...givenUp),
          },
        ]
      : []),
  ];
  if (costs.length > 0 || nonGoals.length === 0) return costs;
  return [
    {
      text: sentence(`It leaves out the non-goals: ${inline(nonGoals).join('; ')}`),
      basis: basisOf(...said(facts, 'scope.out')),
    },
  ];
}

function optionsOf(decisions: Fact[], others: Fact[], problem: Statement[]): Option[] {
  const chosen = decisions.map((fact) => ({
    ...stated(fact, choiceOf(fact).replace(/,? (?:instead of|rather than) [^,.]*/i, '')),
    chosen: true,
  }));
  const rejected = others.map((fact) => {
    const { option = fact.text, reason } = fact.detail ?? {};
    const text = reason
      ? `${sentence(option)} ${sentence(`Against it: ${lowerFirst(reason)}`)}`
      : sentence(option);
    return { text, basis: basisOf(fact), chosen: false };
  });
  const options = merged([...chosen, ...rejected]);
  if (options.length >= 2) return options;
  const unchanged =
    problem.length > 0
      ? 'Leave things as they are. The problem above would remain.'
      : 'Leave things as they are.';
  return [...options, { ...assumed(unchanged, 'this is always an option'), chosen: false }];
}

export function adrOf(
  facts: Fact[],
  prd: Pick<Spec, 'name' | 'summary' | 'problem'> & { nonGoals: Statement[] },
): Adr {
  const decisions = said(facts, 'design.decision');
  const options = said(facts, 'design.options');
  const reasoned = decisions.filter((fact) => fact.detail?.reason);
  const [first] = decisions;
  const avoided = options.flatMap((fact) => {
    const { option = '', reason } = fact.detail ?? {};
    return reason && !STATUS_QUO.test(option)
      ? [stated(fact, `It avoids the drawback of ${named(option)} (${lowerFirst(reason)})`)]
      : [];
  });
  return {
    title: first ? phrase(titleOf(choiceOf(first).split('. ')[0] ?? '', 10)) : prd.name,
    context: prd.problem.length > 0 ? prd.problem : prd.summary ? [prd.summary] : [],
    options: decisions.length + options.length > 0 ? optionsOf(decisions, options, prd.problem) : [],
    decision: decisions.map((fact) => ({ text: decisionText(fact), basis: basisOf(fact) })),
    rationale: reasoned.map((fact) => sentence(reasonOf(fact))).join(' '),
    positive: first ? [...reasoned.map(gainOf), ...avoided] : [],
    negative: first ? costsOf(facts, prd.nonGoals) : [],
  };
}
