import type { Forge } from '../forge/forge.js';
import { Denied } from '../forge/model.js';
import type { Repository } from '../forge/repository.js';
import { forgeView } from './forge-view.js';
import type { ForgeAction, ForgeView } from './forge-wire.js';

const VISITOR = 'reviewer';

const ACTIONS = new Map(
  Object.entries({
    approve: (repository, number) => repository.review(number, VISITOR, 'APPROVED'),
    request_changes: (repository, number) => repository.review(number, VISITOR, 'REQUEST_CHANGES'),
    merge: (repository, number) => repository.merge(number, VISITOR, 'merge'),
    squash: (repository, number) => repository.merge(number, VISITOR, 'squash'),
    close: (repository, number) => repository.edit(number, { state: 'closed' }),
    reopen: (repository, number) => repository.edit(number, { state: 'open' }),
  } satisfies Record<ForgeAction, (repository: Repository, number: number) => unknown>),
);

/** Does `action`, if there is one, to what is at a path below `/forge`, and gives what the path shows then. */
export async function visitForge(forge: Forge, path: string, action: string | null): Promise<ForgeView> {
  try {
    const parts = path.split('/').filter(Boolean).map(decodeURIComponent);
    if (action !== null) {
      const [owner = '', name = '', , number] = parts;
      const act = ACTIONS.get(action);
      if (!act) throw new Denied(400, 'The forge has no such action.');
      const repository = forge.repository(owner, name);
      await repository.catchUp();
      await act(repository, Number(number));
      forge.onChange?.(repository);
    }
    return await forgeView(forge, parts);
  } catch (error) {
    if (!(error instanceof Denied || error instanceof URIError)) throw error;
    return { kind: 'refusal', message: error.message };
  }
}
