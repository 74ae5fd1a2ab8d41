import { fileURLToPath } from 'node:url';
import type { Message } from '../../sandbox/index.js';
import { REGISTRY } from '../agents/pickers.js';
import { discoveryOf } from './store.js';

/** What Slack showed when a fixture's state was stored: the bot's messages, and each thread's root by name. */
export interface SlackFixture {
  atMs: number;
  threads: Record<string, { channel: string; ts: string }>;
  history: Message[];
}

/** The commits of the branch that was handed off, oldest first. Each changes `state.json` and nothing else. */
export interface BranchFixture {
  sessionId: string;
  commits: { message: string; state: string }[];
  /** The files beside it, by name. */
  documents: Record<string, string>;
}

/** A branch names the folders of the machine that it is on. In a fixture, these stand for them. */
export const FOLDERS = { docsDir: '/srv/fixture/documents', worktree: '/srv/fixture/worktree' };

export const fixtureFolder = (format: string): string =>
  fileURLToPath(new URL(`../fixtures/format-${format}`, import.meta.url));

export const FIXTURE_REPO = {
  'README.md': '# Shop\n\nA small web shop.\n',
  'package.json': JSON.stringify({ name: 'shop', dependencies: { fastify: '5', pg: '8' } }),
  'runs/2026-04-30T14-30-00Z/acme/discovery.json': discoveryOf('Acme'),
  ...REGISTRY,
};
