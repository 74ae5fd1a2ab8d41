/** Tells a request to be erased, with weights that `npm run train` learns from training/erasure.jsonl. */
import weights from './erasure-weights.json' with { type: 'json' };
import { ERASURE } from './labels.js';
import { classifierOf } from './regression.js';

/** From here on, a message is asked about even if it reads as an answer. */
export const LIKELY = 0.5;
/** From here on, it is asked about if it wouldn't be filed anyway. */
export const POSSIBLE = 0.2;

const oddsOf = classifierOf(ERASURE, weights);

export const oddsOfErasure = (message: string): number => oddsOf(message).erase;
