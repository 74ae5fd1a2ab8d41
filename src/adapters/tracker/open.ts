import type { RepoConfig } from '../../../schemas/settings.js';
import { Refusal } from '../../refusal.js';
import { checkedToken, forgeAccessOf } from '../forge/access.js';
import { openIssues } from './issues.js';
import { openLinear } from './linear.js';
import type { Tracker } from './tracker.js';

/** Nothing if the repository has none. A token alone sends no text anywhere: the config file must allow it. */
export async function openTracker(config: RepoConfig): Promise<Tracker | undefined> {
  const { name, tracker, forge, push } = config;
  if (tracker?.kind === 'linear') {
    const { apiUrl, token, team } = tracker;
    return openLinear({ apiUrl, token: checkedToken(token, 'Linear', 'LINEAR_API_KEY') }, team);
  }
  if (tracker ? tracker.kind === 'none' : !(forge?.push ?? push)) return undefined;
  const access = await forgeAccessOf(config);
  if (tracker && !access)
    throw new Refusal(
      `The tracker of ${name} is its forge, but it has none. Set its forge in the config file.`,
    );
  return access && openIssues(access);
}
