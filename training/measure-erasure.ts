/** `npm run train:measure-erasure`: how requests to be erased are told from the rest, by five-fold cross-validation. */
import { LIKELY, POSSIBLE } from '../src/interview/plain/erasure.js';
import { ERASURE } from '../src/interview/plain/labels.js';
import { erasureExamples } from './examples.js';
import { crossValidate } from './fit.js';

const all = crossValidate(erasureExamples(), ERASURE);

for (const threshold of [LIKELY, POSSIBLE]) {
  for (const label of ERASURE) {
    const some = all.filter((each) => each.label === label);
    const taken = some.filter(({ odds }) => odds.erase >= threshold);
    console.log(`Taken for a request at ${threshold}, of "${label}": ${taken.length} of ${some.length}`);
  }
}
