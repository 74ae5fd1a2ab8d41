import { z } from 'zod';
import { unansweredSchema } from './answering.js';
import { askingSchema } from './asking.js';
import { buildersSchema } from './builders.js';
import { codeFileSchema, codeMapSchema, mappingSchema } from './code.js';
import { coldReadSchema } from './cold-read.js';
import { editionSchema } from './edition.js';
import { exportBlockedSchema, exportsSchema } from './export.js';
import { pullSchema } from './forge.js';
import { importingSchema } from './import.js';
import { interviewSchema } from './interview.js';
import { lookingSchema } from './looking.js';
import { partSchema } from './message.js';
import { personSchema } from './person.js';
import { publishingSchema } from './publish.js';
import { repoContextSchema } from './repo.js';
import { confirmedSchema } from './review.js';
import { signOffSchema } from './sign-off.js';
import { sectionSchema } from './spec.js';
import { documentsSchema, traceabilitySchema } from './spec-documents.js';
import { specRequestSchema } from './spec-request.js';
import { ticketsSchema } from './tickets.js';
import { statusSchema } from './status.js';
import { lastVerifiedSchema } from './verify.js';

/** What developers have. Its documents are kept as they were written, so a later layout doesn't change them. */
const handedOffSchema = z.object({
  /** When the first version went out. */
  atMs: z.number(),
  edition: editionSchema,
  documents: documentsSchema,
  traceability: traceabilitySchema,
  /** Digests of the documents as they were attached, with any hand edits merged in. */
  attached: z.array(z.string()),
  /** How many of the thread's changes it holds. Undo doesn't reach those. */
  changes: z.int(),
});
export type HandedOff = z.infer<typeof handedOffSchema>;

/** The numbered list on screen was posted by format 1, whose numbers were others. */
const renumbered = z.literal(true).optional();

/** A line that the plain reader filed under its question, and where its stretches seem to belong. Null is nowhere. */
const doubtSchema = z.object({
  id: z.string(),
  text: z.string(),
  from: sectionSchema,
  stretches: z.array(z.object({ text: z.string(), to: sectionSchema.nullable() })),
});
export type Doubt = z.infer<typeof doubtSchema>;

/** What the thread is waiting for. `src/flows/specify/phases.ts` lists the transitions. */
const phaseSchema = z.discriminatedUnion('name', [
  /** The repository, a discussion or a file is being read. */
  z.object({ name: z.literal('opening') }),
  z.object({ name: z.literal('asking'), question: z.string() }),
  /** Few turns are left: go on, or stop? */
  z.object({ name: z.literal('warning') }),
  /** Nothing is on screen until the model has taken its turn. */
  z.object({ name: z.literal('reading') }),
  /** The model reads the draft cold, or its files are being looked for. */
  z.object({ name: z.literal('checking') }),
  /** A page is on screen. With `editing`, the bot has asked what should change in it. */
  z.object({
    name: z.literal('review'),
    section: z.string(),
    digest: z.string(),
    editing: z.boolean(),
    renumbered,
  }),
  /** An amendment's changes are on screen, or the bot has asked what should change in a `section`. */
  z.object({ name: z.literal('amending'), section: z.string().optional(), renumbered }),
  z.object({ name: z.literal('gate') }),
  /** It waits for the approvals, or for Slack to vouch for newly named approvers. */
  z.object({ name: z.literal('sign_off'), awaits: z.enum(['approvals', 'check']) }),
  z.object({ name: z.literal('parked') }),
  z.object({ name: z.literal('writing'), version: handedOffSchema }),
  /** A goal's file is being written, or its owner is choosing what to do with a changed one. */
  z.object({ name: z.literal('saving') }),
  /** Nothing was written, and the owner has to choose how to go on. */
  z.object({ name: z.literal('blocked') }),
  z.object({ name: z.literal('done') }),
]);
export type Phase = z.infer<typeof phaseSchema>;

/** The stored state of a spec's thread. */
export const specDataSchema = interviewSchema.extend({
  request: specRequestSchema,
  startedAtMs: z.number(),
  repo: repoContextSchema.nullable(),
  looking: lookingSchema.optional(),
  /** The files that the model expects to change, each checked against the commit. */
  modelFiles: z.array(codeFileSchema).optional(),
  code: codeMapSchema.optional(),
  mapping: mappingSchema.optional(),
  phase: phaseSchema,
  /** What opens the bot's next message. It is stored only while the thread waits for a job. */
  lead: z.array(partSchema),
  confirmed: confirmedSchema,
  /** The gate's warnings that the owner let pass. */
  passed: z.array(z.string()),
  /** There once the model was asked, even if it failed. */
  coldRead: coldReadSchema.optional(),
  /** The objection on screen, and a stamp of both views, so that nobody decides on words that have changed. */
  conflict: z.object({ id: z.string(), stamp: z.string() }).optional(),
  misfiled: z.array(doubtSchema).optional(),
  soughtNeighbours: z.boolean().optional(),
  unanswered: unansweredSchema.optional(),
  importing: importingSchema.optional(),
  asking: askingSchema.optional(),
  builders: buildersSchema.optional(),
  exports: exportsSchema.optional(),
  exportBlocked: exportBlockedSchema.optional(),
  tickets: ticketsSchema.optional(),
  signOff: signOffSchema.optional(),
  pull: pullSchema.optional(),
  publishing: publishingSchema.optional(),
  /** From the handoff on. Where `spec` differs from its edition, an amendment is due. */
  handedOff: handedOffSchema.optional(),
  /** While words that were taken back are still in what was written, or in its history. */
  takenBack: z
    .object({
      prints: z.array(z.number()),
      /** How many amendments the last version that holds them has. Absent if only the history may. */
      upTo: z.int().optional(),
      /** The branches in which they lie under someone else's commit, while the owner decides. */
      builtOn: z.array(z.string()).optional(),
    })
    .optional(),
  status: statusSchema.optional(),
  verified: lastVerifiedSchema.optional(),
  /** While one is open. */
  amendment: z
    .object({
      /** A digest of the changes that the owner confirmed. */
      confirmed: z.string().optional(),
      /** The owner's choice for lines that were also edited by hand. */
      prefer: z.enum(['amendment', 'hand']).optional(),
    })
    .optional(),
  /** Fixed when files are first written, so that a later change of name doesn't move them. */
  sessionId: z.string().nullable(),
  /** The allow-list of the repository's planner at the handoff. Empty if it has none. */
  planners: z.array(z.string()),
  /** Who last asked for a plan. */
  planAskedBy: personSchema.nullable(),
});
export type SpecData = z.infer<typeof specDataSchema>;
