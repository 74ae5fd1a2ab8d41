import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import type { z } from 'zod';
import { Refusal } from '../../refusal.js';
import { capped } from '../../text/phrases.js';
import { decode, looksBinary } from './encoding.js';
import { findJsonFault } from './json-fault.js';

const MAX_FILE_BYTES = 10 * 1024 * 1024;
const MAX_JSON_DEPTH = 64;
const MAX_ISSUES_SHOWN = 5;

const CAUSES: Record<string, string> = {
  ENOENT: "doesn't exist. Check the path",
  ENOTDIR: "doesn't exist: part of its path is a file, not a folder",
  EACCES: "can't be read: permission denied",
  EPERM: "can't be read: permission denied",
  EISDIR: 'is a folder, not a file',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'is too long for a path',
  ENXIO: "isn't a regular file",
  ERR_INVALID_ARG_VALUE: "isn't a valid path",
};

/** Text as people's editors save it, with no byte order mark and `\n` line ends. */
export function decodeText(bytes: Uint8Array, name = 'The file'): string {
  if (bytes.length > MAX_FILE_BYTES) throw tooLarge(name);
  const text = decode(bytes, name);
  if (looksBinary(text)) throw new Refusal(`${name} isn't text. Save or export it as plain text (UTF-8).`);
  return text.replace(/^\uFEFF+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}

export async function readTextFile(path: string, name = path): Promise<string> {
  return decodeText(await readFileBytes(path, name), name);
}

export async function readFileBytes(path: string, name: string): Promise<Buffer> {
  const file = await openRegularFile(path, name);
  try {
    if ((await file.stat()).size > MAX_FILE_BYTES) throw tooLarge(name);
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** The caller closes it. */
export async function openRegularFile(path: string, name: string): Promise<FileHandle> {
  // Without O_NONBLOCK, opening a named pipe waits for a writer for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error: unknown) => {
    const cause = error instanceof Error && 'code' in error ? CAUSES[String(error.code)] : undefined;
    throw cause ? new Refusal(`${name} ${cause}.`, { cause: error }) : error;
  });
  const stats = await file.stat();
  if (stats.isFile()) return file;
  await file.close();
  throw new Refusal(
    stats.isDirectory() ? `${name} is a folder, not a file.` : `${name} isn't a regular file.`,
  );
}

export function parseJson(text: string, name: string): unknown {
  const json = text.replace(/^\uFEFF/, '');
  if (json.trim() === '') throw new Refusal(`${name} is empty. Expected JSON.`);
  const fault = findJsonFault(json, MAX_JSON_DEPTH);
  if (!fault) return JSON.parse(json);
  const lines = json.slice(0, fault.offset).split('\n');
  const column = (lines.at(-1)?.length ?? 0) + 1;
  throw new Refusal(
    `${name} can't be read as JSON at line ${lines.length}, column ${column}: ${fault.problem}.`,
  );
}

/** The value as the schema types it, or a refusal that names each wrong field and what was expected there. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  name: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const shown = capped(result.error.issues.map(describeIssue), MAX_ISSUES_SHOWN);
  throw new Refusal(`${name}: ${shown.join('; ')}.`);
}

export async function readJsonFile<Schema extends z.ZodType>(
  schema: Schema,
  path: string,
): Promise<z.output<Schema>> {
  return parseWith(schema, parseJson(await readTextFile(path), path), path);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`))
    .join('');
  if (field && issue.code === 'invalid_type' && issue.input === undefined) {
    return `${field} is missing (expected ${issue.expected})`;
  }
  const problem = issue.message.replace(/^Invalid (?:input|option): /, '').replace(/\.$/, '');
  return field ? `${field}: ${problem}` : problem;
}

function tooLarge(name: string): Refusal {
  return new Refusal(`${name} is larger than the limit of 10 MB.`);
}
