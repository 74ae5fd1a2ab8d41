import { basename } from 'node:path';
import type { Forge } from '../forge/forge.js';
import type { Change } from '../model.js';
import type { World } from '../world.js';
import type { Entry } from './entries.js';
import type { Journal } from './journal.js';

/** Links to files, threads and the forge hold the sandbox's address, which may have changed. */
function movedTo(url: string, entries: Entry[]): Entry[] {
  const [first, ...rest] = entries;
  if (first?.kind !== 'sandbox' || first.url === url) return rest;
  return JSON.parse(JSON.stringify(rest).replaceAll(`${first.url}/`, `${url}/`));
}

function restore({ workspace, messages, files, views }: World, journal: Journal, entry: Entry): void {
  if (entry.kind === 'workspace') {
    for (const user of entry.users)
      Object.assign(workspace.users.get(user.id) ?? workspace.addUser(user), user);
    for (const channel of entry.channels) {
      const present = workspace.channels.get(channel.id) ?? workspace.addChannel(channel);
      Object.assign(present, channel, { members: new Set(channel.members) });
    }
  } else if (entry.kind === 'file') {
    const { file, stage } = entry;
    files.restore({ file, stage, content: journal.readFile(file.id), shares: [] });
  } else if (entry.kind === 'message') files.noteShares(messages.add(entry.message, entry.message.ts));
  else if (entry.kind === 'views') for (const shown of entry.shown) views.restore(shown);
}

function entryFor({ workspace, views }: World, change: Change): Entry | undefined {
  switch (change.type) {
    case 'message':
    case 'ephemeral':
      return { kind: 'message', isDeleted: change.action === 'deleted', message: change.message };
    case 'view':
      return { kind: 'views', user: change.user, shown: views.shownTo(change.user) };
    case 'workspace': {
      const channels = [...workspace.channels.values()].map((each) => ({
        ...each,
        members: [...each.members],
      }));
      return { kind: 'workspace', users: [...workspace.users.values()], channels };
    }
    default:
      return undefined;
  }
}

/** Puts what the journal holds back into a new sandbox, and from then on saves each change as it happens. */
export function keep(world: World, forge: Forge, journal: Journal): void {
  const { workspace } = world;
  const lineOf = (entry: Entry) => ({ at: workspace.nextTs(), entry });
  const entries = movedTo(workspace.url, journal.entries);
  if (journal.lastTs) workspace.continueAfter(journal.lastTs);
  for (const entry of entries) restore(world, journal, entry);
  journal.rewrite([{ kind: 'sandbox', format: 1, url: workspace.url } as const, ...entries].map(lineOf));

  workspace.onChange((change) => {
    const entry = entryFor(world, change);
    if (entry) journal.append(lineOf(entry));
  });
  world.files.onChange = ({ file, stage, content }) => {
    journal.writeFile(file.id, content);
    journal.append(lineOf({ kind: 'file', file, stage }));
  };
  forge.onAdd = (repository) => {
    const folder = basename(repository.bare.dir);
    const saved = entries.find((entry) => entry.kind === 'repository' && entry.folder === folder);
    if (saved?.kind === 'repository') repository.restore(saved);
  };
  forge.onChange = (repository) =>
    journal.append(
      lineOf({ kind: 'repository', folder: basename(repository.bare.dir), ...repository.state }),
    );
}
