import type { Line } from './discussion.js';

/** Model-written and model-labelled. Take no example from it: docs/accuracy.md gives its score. */
export const UNSEEN_DISCUSSION: Line[] = [
  [
    'chloe',
    'Had a call with two clinics today. Both said no-shows are killing them, about one appointment in six',
    'purpose.problem',
  ],
  ['chloe', 'the front desk phones every patient the day before, which takes 3 hours', 'purpose.problem'],
  ['ben', 'oof'],
  ['ana', 'We should build appointment reminders then'],
  ['dev', 'who are the users here, patients or the desk?'],
  ['chloe', 'both: patients and receptionists', 'users.who'],
  ['emi', 'Patients want to confirm or cancel by replying to the text', 'users.stories'],
  ['ben', 'desk would need a list of who hasn’t confirmed', 'users.stories'],
  ['dev', 'carrier pigeons are very reliable I hear :wink:'],
  ['ana', 'Do we want WhatsApp as well?'],
  ['chloe', 'not yet', 'scope.out'],
  ['emi', 'rescheduling from the text is a whole other project, leaving that out', 'scope.out'],
  ['dev', 'how do we measure this?'],
  ['chloe', 'no-show rate under 8% by March', 'purpose.success'],
  ['ben', 'sorry, late to this'],
  ['emi', 'The text must never mention the reason for the visit', 'constraints.quality'],
  ['ben', 'we already pay for Twilio so it has to go through that', 'constraints.integrations'],
  ['ana', 'perhaps a voice call for older patients?'],
  ['dev', 'Texts go out 24 hours before the appointment', 'criteria'],
  [
    'ben',
    'I thought about one delayed job per appointment, but moves and cancellations make it messy',
    'design.options',
  ],
  [
    'ben',
    "So the plan is a sweep every 5 minutes. It's simpler and it survives restarts.",
    'design.decision',
  ],
  ['dev', 'sgtm'],
  ['emi', 'what happens if the number is a landline?'],
  ['ben', 'flag it for the desk to call', 'edge_cases.boundaries'],
  ['emi', 'When a patient replies NO, the slot shows as free within a minute', 'criteria'],
  ['ana', 'I need to drop, dentist (ironically)'],
];
