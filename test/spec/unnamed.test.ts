import { expect, test } from 'vitest';
import type { Person } from '../../schemas/person.js';
import { PEOPLE } from '../support/play.js';
import { IDEA } from './team.js';
import { startSpec, TIDY } from './thread.js';

const unnamed = ({ id }: Person): Person => ({
  id,
  name: id,
  access: 'guest',
  admin: false,
  unverified: true,
});

test("an answer keeps its author's name when Slack fails to give it", () => {
  const people = { ...PEOPLE, anaUnnamed: unnamed(PEOPLE.ana), benUnnamed: unnamed(PEOPLE.ben) };
  const thread = startSpec(IDEA, { people });
  thread.say('anaUnnamed', TIDY['purpose.problem']);
  thread.say('ben', TIDY['purpose.success']);
  thread.say('benUnnamed', TIDY['users.who']);
  expect(thread.data.spec.sources.map(({ by }) => by.name)).toEqual(['Ana', 'Ana', 'Ben', 'Ben']);
});
