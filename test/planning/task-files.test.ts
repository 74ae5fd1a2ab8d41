import { expect, it } from 'vitest';
import type { CodeFile } from '../../schemas/code.js';
import type { Task } from '../../schemas/plan.js';
import type { Codebase } from '../../src/delivery/plan/existing.js';
import { withFiles, withNamedFiles } from '../../src/delivery/plan/files.js';

const file = { isNew: false, basis: 'named' as const, lines: [], stories: ['US-001'], tests: [] };
const files: CodeFile[] = [
  { ...file, path: 'app/queries.py', tests: ['tests/test_queries.py'] },
  { ...file, path: 'app/snooze.py', isNew: true },
];
const taskOf = (title: string, task_type: Task['task_type']): Task => ({
  id: '001',
  title,
  objective: title,
  task_type,
  status: 'pending',
  depends_on: [],
  acceptance_criteria: [{ id: 'AC-001', criterion: 'It is found' }],
  traces_to: { user_stories: ['US-001'], acceptance_criteria: ['AC-001'], adr_decisions: [] },
});

it("leads a test's task with the test file, and gives a new file its story's others", () => {
  const codebase = { files, used: [], paths: new Set(['app/queries.py']) } as Partial<Codebase> as Codebase;
  const tasks = [taskOf('Write a failing test', 'add_test'), taskOf('Search in app/snooze.py', 'bug_fix')];
  expect(
    withFiles({ tasks }, codebase).tasks.map((task) => task.code_files?.map(({ path }) => path)),
  ).toEqual([
    ['tests/test_queries.py', 'app/queries.py', 'app/snooze.py'],
    ['app/snooze.py', 'app/queries.py'],
  ]);
});

it("gives a model's tasks only their own files, a new one once, and a test its test file", () => {
  const paths = new Set(['app/queries.py', 'app/dates.py', 'tests/test_queries.py']);
  const codebase: Codebase = { files, used: ['app/dates.py'], paths, existing: new Map() };
  const tasks = [
    taskOf('Reuse app/dates.py. Changes: app/snooze.py', 'add_method'),
    { ...taskOf('Changes: app/queries.py, app/snooze.py', 'add_method'), id: '002' },
    { ...taskOf('Test it', 'integration_test'), id: '003', depends_on: ['001', '002'] },
  ];
  expect(withNamedFiles({ tasks }, codebase).tasks.map((task) => task.code_files)).toMatchObject([
    [{ path: 'app/snooze.py', is_new: true }],
    [{ path: 'app/queries.py' }, { path: 'app/snooze.py', is_new: false }],
    [{ path: 'tests/test_queries.py' }],
  ]);
});
