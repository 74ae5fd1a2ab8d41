import { modelFeature } from './drafting/feature.js';
import type { Feature } from './feature.js';
import { handoffFeature } from './handoff.js';
import { planningFeature } from './planning.js';

/** In the order in which they see an event. */
export const FEATURES: Feature[] = [
  modelFeature,
  handoffFeature,
  planningFeature,
  // One line each.
];
