/** `npm run train:measure-secrets`: what the secret finder hides, by five-fold cross-validation. `--list` shows its faults. */
import { REDACTED } from '../src/text/marks.js';
import { finderOf, SECRET_THRESHOLD, withoutSpans } from '../src/text/secrets/finder.js';
import { withoutKnownShapes } from '../src/text/secrets/shapes.js';
import { fitSecrets } from './fit-secrets.js';
import { markedTexts, ordinaryTexts, unmarked, valuesIn, withValues } from './secret-examples.js';

const FOLDS = 5;

const [marked, ordinary] = [markedTexts(), ordinaryTexts()];
const finders = Array.from({ length: FOLDS }, (_, fold) => {
  const isLearnt = (_text: string, at: number) => at % FOLDS !== fold;
  return finderOf(fitSecrets(marked.filter(isLearnt), ordinary.filter(isLearnt)));
});

function resultsOf(texts: string[], threshold: number) {
  return texts.map((given, at) => {
    const { text } = unmarked(given);
    const rest = withoutKnownShapes(text);
    const redacted = withoutSpans(rest, finders[at % FOLDS]?.(rest, threshold) ?? []);
    const around = withValues(given, () => REDACTED).split(REDACTED);
    const isHidden = redacted.split(REDACTED).every((piece) => around.some((part) => part.includes(piece)));
    const hasSecret = valuesIn(given).length > 0;
    return { redacted, hasSecret, isRight: hasSecret ? isHidden : redacted === text, given };
  });
}

for (const threshold of [0.4, SECRET_THRESHOLD, 0.8]) {
  const results = resultsOf(marked, threshold);
  const groups = {
    'Texts whose secrets were missed': results.filter(({ hasSecret }) => hasSecret),
    'Look-alikes flagged': results.filter(({ hasSecret }) => !hasSecret),
    'Ordinary messages flagged': resultsOf(ordinary, threshold),
  };
  for (const [name, group] of Object.entries(groups)) {
    const wrong = group.filter(({ isRight }) => !isRight);
    console.log(`${name} at ${threshold}: ${wrong.length} of ${group.length}`);
    if (threshold === SECRET_THRESHOLD && process.argv.includes('--list'))
      for (const { given, redacted, hasSecret } of wrong)
        console.log(`  ${JSON.stringify(hasSecret ? given : redacted)}`);
  }
}
