import type { RepoContext } from '../../../schemas/repo.js';
import type { Statement } from '../../../schemas/spec.js';

const MAX_MODULES = 25;

export function describeRepo(repo: RepoContext | null): string {
  if (!repo) return 'None.';
  const stack = repo.stack.map(({ name }) => name).join(', ');
  return `${repo.description ?? repo.name} Stack: ${stack}. Modules: ${repo.modules.slice(0, MAX_MODULES).join(' ')}`;
}

/** Such as `AC-001 criterion of US-001`. */
export const placeOf = ({ id, section, parent }: Statement): string =>
  `${id} ${section}${parent ? ` of ${parent}` : ''}`;
