import type { Approval } from '../../../schemas/sign-off.js';
import { bullets, under } from '../../text/markdown.js';

const LABEL_CHARS = 6;

/** What people see of a version's digest. */
export const versionLabel = (version: string): string => version.slice(0, LABEL_CHARS);

export function signOffSection(approvals: Approval[]): string {
  const lines = approvals.map(({ by, version, atMs }) => {
    const time = new Date(atMs).toISOString();
    return `${by.name} approved version ${versionLabel(version)} on ${time.slice(0, 10)} at ${time.slice(11, 16)} UTC.`;
  });
  return under('## Sign-off', bullets(lines));
}
