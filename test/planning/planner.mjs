// A planner for tests. Its arguments are a log file, then what to do on each attempt; the last is repeated.
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const [log, ...acts] = process.argv.slice(2);
const earlier = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').length : 0;
const act = acts[earlier] ?? acts.at(-1);
const child = act === 'hang' ? spawn('sleep', ['600']).pid : undefined;
appendFileSync(log, `${JSON.stringify({ prompt: readFileSync(0, 'utf8'), env: process.env, child })}\n`);

const state = JSON.parse(readFileSync('state.json', 'utf8'));
const task = (id, depends_on) => ({
  id,
  title: `Scripted ${id}`,
  objective: 'Do it',
  task_type: 'add_method',
  acceptance_criteria: [{ id: 'AC-001', criterion: 'It has rows' }],
  status: 'pending',
  depends_on,
  traces_to: {},
  agent: 'nobody',
});
writeFileSync(
  state.tasks_file,
  JSON.stringify({ tasks: [task('001', act === 'cycle' ? ['002'] : []), task('002', ['001'])] }),
);

if (act === 'touch') writeFileSync('README.md', 'Mine now');
if (act === 'edit') appendFileSync(state.spec_paths.prd, 'More scope');
if (act === 'commit')
  execFileSync('git', [
    '-c',
    'user.name=P',
    '-c',
    'user.email=p@example.com',
    'commit',
    '--allow-empty',
    '-m',
    'Plan',
  ]);
if (act === 'fail') {
  console.error(`The key ${process.env.MODEL_KEY} has no credit`);
  process.exitCode = 3;
}
