// An agent picker, as an MCP server (`mcp`) or as the `monomind` program (`pick`). It does what `behaviour.json` in
// the folder given as its first argument says, and records each call there.
import { spawn } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder, ...args] = process.argv.slice(2);
const { answer, mode } = JSON.parse(readFileSync(join(folder, 'behaviour.json'), 'utf8'));
const forever = () => new Promise(() => setInterval(() => undefined, 1000));

async function respond(input) {
  const child = spawn('sleep', ['600'], { stdio: 'ignore' });
  child.unref();
  const call = { input, env: process.env, cwd: process.cwd(), pids: [process.pid, child.pid] };
  writeFileSync(join(folder, 'call.tmp'), JSON.stringify(call));
  renameSync(join(folder, 'call.tmp'), join(folder, 'call.json'));
  if (mode === 'crash') process.exit(3);
  if (mode === 'hang') await forever();
  if (mode === 'flood') return 'x'.repeat(11 * 1024 * 1024);
  return typeof answer === 'string' ? answer : JSON.stringify(answer);
}

process.on('SIGTERM', () => undefined);
if (mode === 'mute') await forever();
if (args[0] === 'mcp') {
  const { McpServer } = await import('@modelcontextprotocol/sdk/server/mcp.js');
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const { z } = await import('zod');
  const server = new McpServer({ name: 'picker', version: '1.0.0' });
  const inputSchema = {
    task: z.string(),
    kind: z.string(),
    categories: z.array(z.string()),
    top: z.int().max(20),
  };
  server.registerTool(mode === 'old' ? 'route' : 'pick', { inputSchema }, async (input) => ({
    content: [{ type: 'text', text: await respond(input) }],
  }));
  console.log('Picker is starting');
  await server.connect(new StdioServerTransport());
} else console.log(await respond(args));
