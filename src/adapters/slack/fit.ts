// Lengths here count UTF-16 units, which are never fewer than the characters that Slack counts.

function offSurrogate(text: string, index: number): number {
  const unit = text.charCodeAt(index - 1);
  return unit >= 0xd800 && unit <= 0xdbff ? index - 1 : index;
}

/** Moves a cut back until it is outside any link, mention or entity. Zero when one starts the text. */
function offMarkup(markup: string, index: number): number {
  const head = markup.slice(0, index);
  const open = head.lastIndexOf('<');
  if (open > head.lastIndexOf('>')) return open;
  const ampersand = head.lastIndexOf('&');
  const inEntity = ampersand >= 0 && index - ampersand < '&amp;'.length && !head.includes(';', ampersand);
  return inEntity ? ampersand : offSurrogate(markup, index);
}

/** Plain text for a place that has a hard limit and must not be empty. */
export function label(text: string, limit: number, whenEmpty = '…'): string {
  const line = text.trim() || whenEmpty;
  return line.length <= limit ? line : `${line.slice(0, offSurrogate(line, limit - 1))}…`;
}

export function clipMarkup(markup: string, limit: number): string {
  if (markup.length <= limit) return markup;
  const flat = unlinkOversized(markup, limit - 1);
  return flat.length <= limit ? flat : `${flat.slice(0, offMarkup(flat, limit - 1))}…`;
}

/** A link that no piece could hold becomes its address and label as text. */
function unlinkOversized(markup: string, limit: number): string {
  return markup.replace(/<[^<>]*>/g, (link) =>
    link.length > limit ? link.slice(1, -1).replace('|', ' ') : link,
  );
}

/** Pieces within the limit, cut at a line or else a word where one is near. Blank pieces are dropped. */
export function splitMarkup(markup: string, limit: number): string[] {
  const pieces: string[] = [];
  let rest = markup.length > limit ? unlinkOversized(markup, limit) : markup;
  while (rest.length > limit) {
    const head = rest.slice(0, limit);
    const gap = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].find((index) => index > limit / 2);
    const cut = offMarkup(rest, (gap ?? -1) + 1) || offMarkup(rest, limit) || offSurrogate(rest, limit);
    pieces.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== '');
}

/** Plain text in pieces within the limit. */
export function splitPlain(text: string, limit: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + limit >= text.length ? text.length : offSurrogate(text, start + limit);
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}
