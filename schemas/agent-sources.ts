import { z } from 'zod';
import { wholeNumber } from './whole-number.js';

const variableName = z.string().regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable');

const mcpServerSchema = z
  .strictObject({
    command: z
      .array(z.string().min(1), 'expected a list of arguments, such as ["monomind", "mcp", "start"]')
      .min(1, 'expected a program')
      .optional()
      .describe('The program and its arguments. It runs in the repository, with no shell.'),
    passEnv: z
      .array(variableName)
      .optional()
      .describe("Names of the service's environment variables that the command gets."),
    url: z
      .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
      .optional()
      .describe('A Streamable HTTP endpoint.'),
    tokenEnv: variableName
      .optional()
      .describe('The environment variable that holds a bearer token for the URL.'),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), {
    error: 'expected either "command" or "url"',
  });
export type McpServer = z.infer<typeof mcpServerSchema>;

/** A repository's `agents` in the config file. */
export const agentSourcesSchema = z.strictObject({
  mcp: mcpServerSchema.optional().describe('An MCP server with the tool "pick".'),
  allowRepositoryBinary: z
    .boolean('expected true or false')
    .optional()
    .describe("Whether the repository's own node_modules/.bin/monomind may run. Default: false."),
  timeoutMs: wholeNumber(1).optional().describe('How long each source may take. Default: 10000.'),
});

export interface AgentSources extends z.infer<typeof agentSourcesSchema> {
  /** The values of the variables that `mcp` names. Secrets: never show or log them. */
  variables?: Record<string, string | undefined>;
}
