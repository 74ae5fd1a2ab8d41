import { expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/page/index.js';
import { renderDocuments } from '../../src/specification/documents/render.js';
import { launchBrowser, openPage, skipBrowserTests } from '../page/browser.js';
import { editionOf, PLAIN } from './editions.js';

const PHONE = { width: 375, height: 700 };

it.skipIf(skipBrowserTests)(
  'the sandbox shows who said each thing, and in what words, on a phone',
  async () => {
    const { prd } = renderDocuments(
      editionOf([
        ...PLAIN,
        ['goal', 'Finance closes the month alone.', { quote: 'they should stop <b>asking</b> us' }],
        ['criterion', 'it is logged as\n```\n{"rows": 3}\n```'],
      ]),
    );
    const slack = await startSandbox({ hints: [] });
    const browser = await launchBrowser();
    onTestFinished(async () => {
      await browser.close();
      await slack.close();
    });
    await slack.as('UBEN').post('CGENERAL', 'The draft', { files: [{ name: 'PRD.md', content: prd }] });
    const page = await openPage(browser, slack.url, PHONE);
    await page.getByRole('button', { name: 'View PRD.md' }).click();
    const viewer = page.getByRole('dialog', { name: 'PRD.md' });
    const note = viewer.getByRole('note');

    const numbers = [...new Set(await viewer.locator('.source-mark').allTextContents())];
    expect(numbers).toEqual(numbers.map((_, at) => String(at + 1)));
    expect(await viewer.locator('.footnote > b').allTextContents()).toEqual(numbers);
    const cited = [...new Set(prd.match(/\[\^\w+\]/g))];
    const markOf = (id: number) =>
      viewer.getByRole('button', { name: `Source ${cited.indexOf(`[^${id}]`) + 1}`, exact: true });

    await markOf(3).hover();
    expect(await note.locator('p').allTextContents()).toEqual([
      'Ana, 2026-03-02',
      'These are their own words.',
      'Open the message',
    ]);
    await page.mouse.move(0, 0);
    await note.waitFor({ state: 'detached' });

    await markOf(22).click();
    await page.mouse.move(0, 0);
    await note.getByText('“they should stop <b>asking</b> us”').waitFor();
    expect(await note.getByRole('link').getAttribute('href')).toContain('/archives/C1/p1772445622000100');
    const box = await note.boundingBox();
    expect(box && box.x >= 0 && box.y >= 0 && box.x + box.width <= PHONE.width).toBe(true);

    expect(await viewer.locator('li li li').textContent()).toBe('tax is included in it');
    expect(await viewer.locator('li pre').textContent()).toBe('{"rows": 3}');
  },
);
