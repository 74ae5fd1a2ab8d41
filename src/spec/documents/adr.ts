import type { Fact } from '../../../schemas/fact.js';
import { baseVerb, isEnglish, lowerFirst, startsWithVerb, titleOf } from '../reading/english.js';
import type { Adr, Option, Spec, Statement } from './model.js';
import { assumed, basisOf, merged, phrase, said, sentence, stated } from './statements.js';

const STATUS_QUO =
  /\b(?:do(?:ing)? nothing|status quo|leav(?:e|ing) (?:it|things)|as (?:it is|is|they are))\b/i;
const OWN_CONJUNCTION = /^(?:so|because of|due to|in order to|to)\b/i;

const choiceOf = (fact: Fact): string => fact.detail?.decision ?? fact.text;

function decisionText(fact: Fact): string {
  const choice = choiceOf(fact);
  const reason = fact.detail?.reason;
  if (!isEnglish(fact.text))
    return reason ? `${sentence(choice)} Reason: ${sentence(reason)}` : sentence(choice);
  const [first = ''] = choice.split(' ', 1);
  const verb = startsWithVerb(choice)
    ? lowerFirst(choice)
    : /ing$/.test(first) &&
        baseVerb(first) &&
        / (?:an?|the|it) /.test(choice.slice(first.length, first.length + 5))
      ? baseVerb(first) + choice.slice(first.length)
      : undefined;
  const will = verb
    ? `We will ${verb}`
    : /^an? (?!.*\b(?:will|is|should|does)\b)/i.test(choice)
      ? `We will use ${lowerFirst(choice)}`
      : choice;
  if (!reason) return sentence(will);
  const isClause =
    /^(?:it|we|they|that(?! way)|this|there|the|our|nobody|no one|its|thats)\b|\b(?:is|are|can|have|has|don['’]?t)\b/i.test(
      reason,
    );
  if (/^so that |^in order to |^due to |^because of /i.test(reason)) return sentence(`${will}, ${reason}`);
  return isClause && !OWN_CONJUNCTION.test(reason) && !/^that way/i.test(reason) && !choice.includes('. ')
    ? sentence(`${will}, because ${lowerFirst(reason)}`)
    : `${sentence(will)} Reason: ${sentence(reason).replace(/^./, (letter) => (isClause || /^[a-z]/.test(reason) ? letter.toLowerCase() : letter))}`;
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
  if (options.length >= 2 || options.some(({ text }) => STATUS_QUO.test(text) && options.length > 1))
    return options;
  const unchanged =
    problem.length > 0
      ? 'Leave things as they are. The problem above would remain.'
      : 'Leave things as they are.';
  return [...options, { ...assumed(unchanged, 'this is always an option'), chosen: false }];
}

export function adrOf(facts: Fact[], prd: Pick<Spec, 'name' | 'summary' | 'problem' | 'constraints'>): Adr {
  const decisions = said(facts, 'design.decision');
  const options = said(facts, 'design.options');
  const reasoned = decisions.filter((fact) => fact.detail?.reason);
  const [first] = decisions;
  const positive = [
    ...reasoned.map((fact) =>
      stated(
        fact,
        (fact.detail?.reason ?? '')
          .replace(/^(?:so that|so|that way),? /i, '')
          .replace(/^(?:in order )?to /i, 'We '),
      ),
    ),
    ...options.flatMap((fact) => {
      const { option = '', reason } = fact.detail ?? {};
      return reason && !STATUS_QUO.test(option)
        ? [
            stated(
              fact,
              `It avoids the drawback of ${startsWithVerb(option) || !isEnglish(option) ? `“${option}”` : lowerFirst(option)} (${lowerFirst(reason)})`,
            ),
          ]
        : [];
    }),
  ];
  const limits = said(facts, 'constraints.integrations', 'constraints.quality');
  const givenUp = options.filter((fact) => !fact.detail?.reason && !STATUS_QUO.test(fact.text));
  const negative = [
    ...merged(
      limits.map((fact) => stated(fact, `The design is bound by a constraint: ${lowerFirst(fact.text)}`)),
    ),
    ...givenUp.map((fact) => stated(fact, `We give up the alternative: ${lowerFirst(fact.text)}`)),
  ];
  const bound: Statement[] =
    limits.length > 2
      ? [
          {
            text: 'The design has to meet every constraint listed under Context.',
            basis: basisOf(...limits),
          },
          ...negative.slice(negative.length - givenUp.length),
        ]
      : negative;
  return {
    title: first ? phrase(titleOf(choiceOf(first).split('. ')[0] ?? '', 10)) : prd.name,
    context: prd.problem.length > 0 ? prd.problem : prd.summary ? [prd.summary] : [],
    options: decisions.length + options.length > 0 ? optionsOf(decisions, options, prd.problem) : [],
    decision: decisions.map((fact) => ({ text: decisionText(fact), basis: basisOf(fact) })),
    rationale: reasoned.map((fact) => sentence(fact.detail?.reason ?? '')).join(' '),
    positive: first ? positive : [],
    negative: first ? bound : [],
  };
}
