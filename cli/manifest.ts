import { InvalidArgumentError, type Command } from 'commander';

export function registerManifest(program: Command): void {
  program
    .command('manifest')
    .description('Print the Slack app manifest, for Socket Mode unless --url is given')
    .option('--url <url>', 'the public HTTPS address of the service, for HTTP mode', readUrl)
    .option('--json', 'print JSON, as it does anyway')
    .action(async ({ url }: { url?: URL }) => {
      const { appManifest } = await import('../handlers/manifest.js');
      console.log(JSON.stringify(appManifest(url), null, 2));
    });
}

function readUrl(value: string): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== 'https:')
    throw new InvalidArgumentError('Slack needs an address such as https://bot.example.com.');
  return url;
}
