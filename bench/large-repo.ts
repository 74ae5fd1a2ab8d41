/** The time to the first question, and to the list of files, on 50,000 files and on 50. No model. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git, makeRepo } from '../test/support/repo.js';
import { Talk } from '../test/support/talk.js';
import { openWorld } from '../test/support/world.js';
import { median, timed } from './figures.js';

const RUNS = 5;
const FILE_CHARS = 1500;
const IDEA = 'Let people snooze an item of the digest until a later day';

const project = join(import.meta.dirname, '..');
const sources = git(project, 'ls-files', 'src')
  .split('\n')
  .map((path) => ({ path, text: readFileSync(join(project, path), 'utf8').slice(0, FILE_CHARS) }));

/** Packages that each hold the openings of this project's sources, every file different. */
function repoOf(count: number): string {
  const root = makeRepo({});
  const entries = Array.from({ length: count }, (_, n) => {
    const { path, text } = sources[n % sources.length] ?? { path: '', text: '' };
    const content = `// ${n}\n${text}`;
    const folder = `packages/p${Math.floor(n / sources.length)}`;
    return `M 100644 inline ${folder}/${path}\ndata ${Buffer.byteLength(content)}\n${content}\n`;
  });
  const input = `commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 4\nFill\n${entries.join('')}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input });
  git(root, 'reset', '--quiet', '--hard');
  return root;
}

const folder = mkdtempSync(join(tmpdir(), 'discover-bench-'));
process.env.TEST_RUN_FOLDER = folder;
try {
  const rows = [];
  for (const files of [50, 50_000]) {
    const root = repoOf(files);
    const world = await openWorld({ repo: null, env: { DISCOVER_REPO: root }, patienceMs: 120_000 });
    try {
      const [questions, lists]: [number[], number[]] = [[], []];
      for (let run = 0; run < RUNS; run += 1) {
        // A new commit, so that nothing is remembered from the last run.
        git(root, 'commit', '--quiet', '--allow-empty', '-m', `Run ${run}`);
        world.slack.advance(60_000);
        const [questionMs, talk] = await timed(() => Talk.start(world, IDEA));
        const [listMs] = await timed(() => talk.say('ana', 'draft now', 'review'));
        questions.push(Math.round(questionMs));
        lists.push(Math.round(listMs));
      }
      rows.push({ files, firstQuestionMs: median(questions), listOfFilesMs: median(lists) });
    } finally {
      await world.stop();
    }
  }
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
