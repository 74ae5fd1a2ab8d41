import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { z } from 'zod';
import { temporaryFolder } from '../support/repo.js';

const reportSchema = z.object({
  items: z.array(
    z.object({ id: z.string(), valid: z.boolean(), issues: z.array(z.object({ message: z.string() })) }),
  ),
});

/** Runs OpenSpec's own validator, offline, and gives "valid" or its complaints for each change under `root`. */
export async function validate(root: string): Promise<Record<string, string>> {
  const command = [resolve('node_modules/.bin/openspec'), 'validate', '--changes', '--strict', '--json'];
  const env = { HOME: temporaryFolder(), OPENSPEC_TELEMETRY: '0', OPENSPEC_NO_UPDATE_CHECK: '1' };
  const report = await new Promise<string>((done) => {
    execFile(process.execPath, command, { cwd: root, env }, (_, stdout, stderr) => done(stdout || stderr));
  });
  return Object.fromEntries(
    reportSchema
      .parse(JSON.parse(report))
      .items.map(({ id, valid, issues }) => [
        id,
        valid ? 'valid' : issues.map(({ message }) => message).join(),
      ]),
  );
}
