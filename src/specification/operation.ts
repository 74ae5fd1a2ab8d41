import type { Evidence, Fields, Section, Source, Spec, Statement } from '../../schemas/spec.js';

export interface Wording {
  text: string;
  fields?: Fields | undefined;
  evidence: Evidence[];
}

/** Which side of a disagreement stays. */
export type Outcome = 'statement' | 'objection' | 'both' | 'neither';

/** Every way in which a spec can change. An open question is added and removed like any statement. */
export type Operation =
  /** Later operations of the same list can name the new statement by its `label`. */
  | ({ op: 'add'; section: Section; parent?: string | undefined; label?: string } & Wording)
  /** Keeps the id, what hangs on it, and the earlier evidence. With `isAgreed`, the evidence has its author's consent. */
  | ({ op: 'reword'; id: string; isAgreed?: boolean } & Wording)
  /** Another statement takes its place, with a new id. What hung on the old one goes. */
  | ({ op: 'replace'; id: string; section?: Section | undefined; label?: string } & Wording)
  | { op: 'remove'; id: string; evidence: Evidence[] }
  /** A goal's words may be worth more or less in their new section, so it can have new `fields`. */
  | { op: 'move'; id: string; section: Section; parent?: string | undefined; fields?: Fields | undefined }
  | ({ op: 'dispute'; id: string; into?: Section | undefined } & Wording)
  /** `id` is the objection's. `said` is the message that decided, which the record cites. */
  | { op: 'settle'; id: string; keep: Outcome; said?: Evidence };

export type Added = Extract<Operation, { op: 'add' }>;

/** A message that evidence may cite: its words, and those of the bot's that it could choose. */
export interface Citable {
  source: Source;
  text: string;
  offered: string[];
}

/** Whose operations they are. The bot has no speaker, and can only add assumptions and open questions. */
export interface Speaker {
  id: string;
  name: string;
  isOwner: boolean;
  /** They may change anyone's statement, because the owner confirms the result afterwards. */
  isEditor: boolean;
}

export interface Occasion {
  speaker: Speaker | undefined;
  messages: Citable[];
  /** The statements that the question being answered asks to clear up. */
  askedAbout?: string[] | undefined;
  atMs: number;
}

export function isAuthor(spec: Spec, { evidence }: Statement, { id }: Speaker): boolean {
  return spec.sources.some(
    (source) => source.by.id === id && evidence.some((each) => each.source === source.id),
  );
}
