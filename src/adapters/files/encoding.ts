import { createRequire } from 'node:module';
import { Refusal } from '../../refusal.js';

const require = createRequire(import.meta.url);

/** A detector takes short Western text for any other Latin encoding, so it is believed only about other scripts. */
const OTHER_SCRIPTS = /^(?:Shift_JIS|EUC-..|GB18030|Big5|KOI8-R|windows-125[1356]|ISO-8859-[5-8])$/;
const MIN_CONFIDENCE = 40;
const SAMPLE_BYTES = 16 * 1024;

/** Text from UTF-8, UTF-16 or a legacy encoding. */
export function decode(bytes: Uint8Array, name: string): string {
  const encoding = detectUtf16(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const declaresUtf8 = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    if (encoding !== 'utf-8' || declaresUtf8) {
      throw new Refusal(
        `${name} isn't text, or is damaged ${encoding.toUpperCase()}. Save it again as UTF-8.`,
      );
    }
    return decodeLegacy(Buffer.from(bytes));
  }
}

/** Few files come here, so the libraries are loaded by the first that does. */
function decodeLegacy(bytes: Buffer): string {
  const chardet: typeof import('chardet') = require('chardet');
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  const start = bytes.findIndex((byte) => byte > 0x7f);
  const [best, next] = chardet.analyse(bytes.subarray(start, start + SAMPLE_BYTES));
  const isSure = best && best.confidence >= MIN_CONFIDENCE && best.confidence !== next?.confidence;
  return iconv.decode(bytes, isSure && OTHER_SCRIPTS.test(best.name) ? best.name : 'windows-1252');
}

/** Without a mark, UTF-16 shows in its spaces, digits and line ends: their zero bytes all fall on one side. */
function detectUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, 4096);
  const even = sample.filter((byte, index) => byte === 0 && index % 2 === 0).length;
  const odd = sample.filter((byte, index) => byte === 0 && index % 2 === 1).length;
  if (Math.max(even, odd) <= Math.max(1, sample.length / 50)) return undefined;
  if (odd > even * 4) return 'utf-16le';
  return even > odd * 4 ? 'utf-16be' : undefined;
}

export function looksBinary(text: string): boolean {
  if (text.includes('\0') || text.startsWith('%PDF-')) return true;
  const sample = text.slice(0, 4096);
  const controls = sample.match(/[^\P{Cc}\s]/gu)?.length ?? 0;
  return controls > Math.max(2, sample.length / 20);
}
