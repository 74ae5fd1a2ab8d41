import { isPlaceholder } from './sections.js';
import { NUMBER_WORD, withoutStrayNumbers } from './target.js';
import * as words from './words.js';

export interface Judgement {
  /** Null when the text is in a language that can't be judged. */
  testable: boolean | null;
  pattern: 'behavioral' | 'quantitative' | 'assertion' | null;
  reason: string;
}

const whole = (pattern: string, flags = ''): RegExp =>
  new RegExp(`(?<![\\p{L}\\d])${pattern}(?![\\p{L}\\d])`, `u${flags}`);

const NUMBER = `(?:\\d[\\d,.]{0,20}k?|${NUMBER_WORD})`;
const BOUND = new RegExp(
  `(?:[<>≤≥=±]|\\b${words.COMPARISON} )(?: ?(?:about|an?|the first) )? ?[$€£]?${NUMBER}|` +
    `\\b${NUMBER}(?: \\w+)? or (?:more|less|fewer|higher|lower|better|above|below)\\b|` +
    '\\b(?:under|within|than) an? (?:second|minute|hour|day|week)\\b',
);
const MEASURE = new RegExp(
  `[$€£]\\d|\\b${NUMBER}\\+?[ -]?${words.UNIT}(?![a-z])|\\d:\\d|\\d ?(?:/|out of) ?\\d`,
);
const STANDARD =
  /\b(?:wcag|iso|rfc|owasp|pci|tls|aes|fips|iec|soc|http|status|code)[ -]?(?:\d|a{1,3}\b|dss|top)/;
/** What makes "correctly" redundant: the clause gives the expected value or place. */
const SPECIFIC =
  /\bliteral\b|\b(?:returns?|with|gets?|an?) [1-5]\d\d\b|\b(?:redirect\w*|sorted|ordered|grouped|rounded|converted|sent|saved|written) (?:to|by)\b/;
const QUALITY = whole(words.QUALITY, 'g');
const BOAST = new RegExp(`\\b\\d{1,3} ?% ${words.QUALITY}\\b|\\b24/7|\\b100 ?% of the time`, 'g');
const COUNT_OF_THINGS = new RegExp(`\\b(?:all|these|the) ${NUMBER} `, 'g');
const CORRECTNESS = whole(words.CORRECTNESS);
const AMOUNT = whole(words.AMOUNT);
const ABSTRACTION = whole(
  `(?<!\\b(?:by|of|to|under|shows?|selects?) (?:the )?)${words.ABSTRACTION}(?=$| (?:with|for|across|to) )`,
);
const MANNER = whole(`(?!${words.FACTUAL_ADVERB}$|${words.CORRECTNESS}$)[a-z]{3,}ly$`);
const DIRECTION = whole(words.DIRECTION);
const DETERMINER = '(?:an?|the|each|every|their|my|its|his|her|this|no)';
const EMPTY_VERB = whole(
  `(?<!\\b(?:${DETERMINER}|of|to the) )${words.EMPTY_VERB}(?! (?:orders?|items?|days?|hours|email)\\b)`,
);
const OBSERVABLE_VERB = whole(`${words.OBSERVABLE_VERB}(?:e?s)?`);
const STATE = whole(words.STATE);
const ENGLISH = whole(words.ENGLISH, 'g');
const FOREIGN = whole(words.FOREIGN, 'g');
const CONDITION =
  /\b(?:when(?:ever)?|if|unless|until|once|while|after|before|so that|because)\b(?! (?:necessary|needed|appropriate|possible))/;
const COPULA =
  /\b(?:is|are|be|being|stays?|remains?|seems?|looks?|sounds?|make it|it's)(?:n't)? (?:(?:not|very|really|always|still|fully|super|\w+ly|\d+%) )*([a-z-]+)(?: (?:and|or) [a-z-]+)?$/;
const VERB_SHAPE = new RegExp(
  `\\b(?:can(?:not|'t)?|must|should(?:n't)?|shall|will|won't|may|do(?:es)?(?:n't)?|is(?:n't)?|are(?:n't)?|was|were|able to) \\S|` +
    `\\S (?:[a-z]{2,}ed\\b|[a-z]+[^su' ]s \\S|[a-z]+s$(?<= \\S+ \\S+))|^[a-z]+[^su' ]s \\S+ \\S|^(?:no|only|never) \\S|\\S (?:${DETERMINER}|per|to) \\S|=`,
);

/** Whether a tester could tell pass from fail. Only the outcome counts: a precise set-up can't make up for it. */
export function judgeCriterion(text: string): Judgement {
  const raw = text
    .normalize('NFKC')
    .replace(/\[\^[\w-]{1,20}\]/g, '')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim();
  if (
    /(?<!\w)_{3}|_{3}(?!\w)|(?:\\_){3}|\bTB[DC]\b|\b[XN] ?(?:ms|%|seconds|minutes)|\?\?+ ?(?:ms|%)/.test(raw)
  ) {
    return vague('It still has a blank to fill in.');
  }
  if (isPlaceholder(raw)) return vague('It says nothing yet.');
  const masked = maskLiterals(raw).toLowerCase().replaceAll('*', '');
  if (!isEnglish(masked))
    return { testable: null, pattern: null, reason: 'Unchecked: only English can be judged.' };

  const { outcome, isScenario } = findOutcome(masked);
  if (!/[\p{L}\d]/u.test(outcome)) return vague('It sets the scene, but has no "then" with an outcome.');
  const clauses = outcome
    .split(/[.;:!,] | [-–—] | (?:and|but|then) |[()]/)
    .map((clause) => clause.replace(/[.!?,;:]$/, '').trim())
    .filter(Boolean);
  const measured = hasThreshold(outcome);
  const problem = measured ? undefined : findProblem(clauses, outcome, isScenario || CONDITION.test(masked));
  if (problem) return vague(problem);
  if (isScenario) return testable('behavioral', 'It gives a situation and an outcome that can be observed.');
  if (measured) return testable('quantitative', 'It has a threshold to measure against.');
  return testable('assertion', 'It names an outcome that can be observed.');
}

function vague(reason: string): Judgement {
  return { testable: false, pattern: null, reason };
}

function testable(pattern: Judgement['pattern'], reason: string): Judgement {
  return { testable: true, pattern, reason };
}

/** Quotations, code, paths and names in mid-sentence ("Quick Add") are exact values, whatever words they hold. */
function maskLiterals(text: string): string {
  const sentence = text.replace(/^["“]([^"“”]*)["”]$/, '$1');
  const masked = sentence.replace(
    /"[^"]{1,300}"|“[^”]{1,300}”|`[^`]{1,300}`|(?<!\w)['‘][^']{1,200}'(?!\w)|https?:\/\/\S+|(?<= )\/[\w/:{}.-]+|\b[a-z]{2,30}[A-Z][a-z]\w*/g,
    'literal',
  );
  const isTitleCase = !/(?:^| )[a-z]{4}/.test(masked);
  return isTitleCase
    ? masked
    : masked.replace(/(?<=[a-z] )(?!(?:Given|When|Then|And|But|If)\b)[A-Z][a-z]+\b/g, 'name');
}

function isEnglish(text: string): boolean {
  const prose = text.replaceAll('literal', '');
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
  const english = count(ENGLISH);
  if (count(/[^\P{L}\p{Script=Latin}µ]/gu) > (english > 0 ? count(/[a-z]/g) : 1)) return false;
  const foreign = count(FOREIGN) + count(/[à-öø-ɏ]+/g) / 2;
  return foreign <= english || (foreign <= 1 && OBSERVABLE_VERB.test(prose));
}

function findOutcome(text: string): { outcome: string; isScenario: boolean } {
  const then = /\bthen\b/.exec(text);
  if (then && /^$|\b(?:given|when|if|scenario)\b/.test(text.slice(0, then.index))) {
    // A long scenario goes back to "when" between its outcomes.
    const outcomes = text
      .slice(then.index)
      .split(/\bthen\b[:,]?/)
      .map((step) => step.split(/\b(?:when|given) (?=i |the |an? )/)[0]?.trim());
    return { outcome: outcomes.filter(Boolean).join('; '), isScenario: true };
  }
  const [, setUp, rest] =
    /^((?:given\b.*?\bwhen|given|when(?:ever)?|if|after|once)\b.*?)(?:(?:, | ?(?:->|=>|→) ?)(.*))?$/.exec(
      text,
    ) ?? [];
  if (setUp && rest) return { outcome: rest, isScenario: true };
  if (setUp?.startsWith('given') && !/\b(?:should|must|sees?|gets?)\b/.test(setUp))
    return { outcome: '', isScenario: true };
  return { outcome: text, isScenario: false };
}

/** A number counts only as a limit or with a unit, and only if it measures something: "100% secure" doesn't. */
function hasThreshold(outcome: string): boolean {
  const figures = withoutStrayNumbers(outcome).replace(BOAST, '').replace(COUNT_OF_THINGS, '');
  // A size of input ("with over 500 rows") is a condition, and sets no limit on a vague result beside it.
  const claim = findVagueWord(figures)
    ? figures.replace(
        /\b(?:for|with|on|across|even|when|if|after) (?:\S+ ){0,3}?\d[\d,.]*\S*(?: [a-z]+)?/g,
        (condition) =>
          /%|ms\b|sec|\ds\b|fps/.test(condition) && !/^(?:on|for) /.test(condition) ? condition : '',
      )
    : figures;
  return BOUND.test(claim) || MEASURE.test(claim);
}

function findProblem(clauses: string[], outcome: string, triggered: boolean): string | undefined {
  if (STANDARD.test(outcome)) return undefined;
  const claims = clauses.map((clause) =>
    clause.slice(0, clause.search(CONDITION) > 0 ? clause.search(CONDITION) : undefined).trim(),
  );
  const observable = claims.filter((claim) => isObservable(claim, triggered));
  // "Works offline: notes appear after reconnecting" goes on to say what it means.
  const explanation = /(?:: | [-–—] |\bi\.e\.,? |\bmeaning |\bby (?=\w+ing )|\bwith (?=no \w+ \w))(.+)/.exec(
    outcome,
  )?.[1];
  if (
    explanation &&
    !findVagueWord(explanation) &&
    isObservable(explanation, triggered) &&
    explanation.split(' ').length > 2
  )
    return undefined;

  for (const claim of claims) {
    const quality =
      findQuality(claim) ??
      AMOUNT.exec(claim)?.[0] ??
      MANNER.exec(claim)?.[0] ??
      ABSTRACTION.exec(claim)?.[0] ??
      (triggered || SPECIFIC.test(claim) || /\b(?:can|clicking|tapping|pressing|by the)\b/.test(claim)
        ? undefined
        : DIRECTION.exec(claim)?.[0]);
    if (quality) return `"${quality}" has no measure, so two people could disagree.`;
  }
  if (observable.length > 0) return undefined;
  const unsaid = CORRECTNESS.exec(outcome)?.[0] ?? EMPTY_VERB.exec(outcome)?.[0];
  if (unsaid) return `"${unsaid}" doesn't say what should happen.`;
  return 'It names no outcome that can be observed.';
}

function findVagueWord(text: string): string | undefined {
  return findQuality(text) ?? CORRECTNESS.exec(text)?.[0];
}

/** Some qualities double as verbs or parts of names: "clear the form", "a secure cookie", "the best sellers". */
function findQuality(claim: string): string | undefined {
  for (const { 0: word, index } of claim.matchAll(QUALITY)) {
    const before = claim.slice(Math.max(0, index - 20), index);
    const after = claim.slice(index + word.length, index + word.length + 30);
    const isVerb =
      /^(?:clear|clean|secure|slow)$/.test(word) &&
      (/\b(?:can|to|should|must|will) $/.test(before) ||
        new RegExp(`^ (?:${DETERMINER}|all|up)\\b`).test(after));
    const isName =
      /^[ -](?:button|link|tab|mode|flag|cookie|icon|menu|label|filters?|sellers?|score|name|text|forward|reply|notes?)\b/.test(
        after,
      ) && !/^(?:good|nice|easy|intuitive)$/.test(word);
    const isReachable = word === 'accessible' && /^ (?:from|via|at|by|only|through|without)\b/.test(after);
    // "The relevant manager" picks one out, and passes no judgement.
    const picksOut =
      /\bthe $/.test(before) && /^ [a-z]/.test(after) && !/^(?:best|better|optimal)$/.test(word);
    if (!isVerb && !isName && !isReachable && !picksOut) return word;
  }
  return undefined;
}

function isObservable(claim: string, triggered: boolean): boolean {
  if (
    SPECIFIC.test(claim) &&
    claim.includes(' ') &&
    !/^(?:the )?literal (?:\S+ )?(?:should |must )?(?:works?|is|behaves?)\b.*(?:ly|works?|expected)$/.test(
      claim,
    )
  )
    return true;
  if (CORRECTNESS.test(claim.replace(/\bthe (?:appropriate|proper) /, 'the '))) return false;
  const empty = EMPTY_VERB.exec(claim);
  if (empty && !OBSERVABLE_VERB.test(claim.slice(0, empty.index).replace(/^\S+| keeps? $/g, ''))) {
    // In "for all date functions", the plural that "all" calls for is the last word.
    const endsPlural =
      /^(?!works).*s$/.test(empty[0]) &&
      / (?:all|both|these|those) (?:\w+[^s ] ){0,2}$/.test(claim.slice(0, empty.index).slice(-80));
    const isNoun =
      endsPlural || /^ (?:is|are|can|must|should)\b/.test(claim.slice(empty.index + empty[0].length));
    if (!isNoun) return false;
  }
  // "Is <adjective>" is an opinion, unless the adjective is a plain state or what a verb leaves behind.
  const adjective = COPULA.exec(claim)?.[1];
  if (adjective)
    return (
      /ed$|^name$/.test(adjective) ||
      STATE.test(adjective) ||
      OBSERVABLE_VERB.test(adjective) ||
      /\b(?:status|state|type|role|format|default|colou?r|value) /.test(claim)
    );
  const verb = OBSERVABLE_VERB.exec(claim);
  if (
    verb &&
    (claim.split(' ').length > 2 ||
      (claim.includes(' ') && (triggered || verb[0].endsWith('s') || verb.index > 0)))
  )
    return true;
  return (
    VERB_SHAPE.test(claim) ||
    (triggered && /\S \S+s$/.test(claim)) ||
    (claim.includes(' ') && STATE.test(claim.split(' ').at(-1) ?? ''))
  );
}
