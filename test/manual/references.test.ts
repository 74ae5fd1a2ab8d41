import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toString } from 'mdast-util-to-string';
import { describe, expect, it } from 'vitest';
import { MAIN } from '../support/world.js';
import { nodesOf } from './markdown.js';

const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

/** Each name that `pattern` finds in the manual's code and that isn't known, with its page. */
function unknown(pattern: RegExp, known: string[]): string[] {
  const named = PAGES.flatMap((page) =>
    nodesOf(page)
      .filter(({ type }) => type === 'code' || type === 'inlineCode')
      .flatMap((node) => [...toString(node).matchAll(pattern)].map(([, name = '']) => ({ page, name }))),
  );
  expect(named).not.toEqual([]);
  return named.filter(({ name }) => !known.includes(name)).map(({ page, name }) => `${page}: ${name}`);
}

function linksOf(page: string): string[] {
  return nodesOf(page).flatMap((node) => {
    if (node.type !== 'html') return 'url' in node ? [node.url] : [];
    return [...node.value.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, url = '']) => url);
  });
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      toString(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), decodeURI(path)) : page;
  return existsSync(target) && (!anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor));
}

describe('the manual', () => {
  it('names only commands that exist', () => {
    const help = execFileSync(process.execPath, [MAIN, '--help'], { encoding: 'utf8' });
    const commands = [...help.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name = '']) => name);
    expect(unknown(/(?:(?<![\w./-])discover-bot|dist\/cli\/main\.js) ([a-z][\w-]*)/g, commands)).toEqual([]);
  });

  it('names only npm scripts that exist', () => {
    const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(unknown(/npm run (?:-\S+ )*([\w:-]+)/g, Object.keys(scripts))).toEqual([]);
  });

  it("never installs the package by name, since it isn't on npm's registry", () => {
    const byName = /(?:npx|npm (?:i|install|exec)) (?:-\S+ )*discover-bot(?![\w-])/;
    expect(PAGES.filter((page) => byName.test(readFileSync(page, 'utf8')))).toEqual([]);
  });

  it('links only to files and headings that exist', () => {
    const links = PAGES.flatMap((page) => linksOf(page).map((link) => ({ page, link })));
    const relative = links.filter(({ link }) => !/^[a-z]+:/.test(link));
    expect(relative).not.toEqual([]);
    expect(relative.filter(({ page, link }) => !resolves(page, link))).toEqual([]);
  });
});
