import type { RichTextBlock, RichTextElement } from '@slack/types';
import { type Child, el, link } from './dom.js';
import { type Names, plainText, reference } from './mrkdwn.js';

const STYLES = { code: 'code', bold: 'strong', italic: 'em', strike: 's' } as const;

function leaf(element: RichTextElement, names: Names): Child {
  switch (element.type) {
    case 'text':
      return element.text;
    case 'link':
      return link(element.url, element.text ?? element.url);
    case 'emoji':
      return plainText(`:${element.name}:`, names);
    case 'user':
      return reference(`@${element.user_id}`, names);
    case 'channel':
      return reference(`#${element.channel_id}`, names);
    default:
      return `[${element.type}]`;
  }
}

function styled(elements: RichTextElement[], names: Names): Child[] {
  return elements.map((element) => {
    const style: Record<string, unknown> = { ...('style' in element ? element.style : {}) };
    return Object.entries(STYLES).reduce<Child>(
      (inner, [name, tag]) => (style[name] ? el(tag, {}, inner) : inner),
      leaf(element, names),
    );
  });
}

export function richText(block: RichTextBlock, names: Names): HTMLElement {
  const parts = block.elements.map((part) => {
    if (part.type === 'rich_text_list') {
      const items = part.elements.map((item) => el('li', {}, ...styled(item.elements, names)));
      return el(part.style === 'ordered' ? 'ol' : 'ul', {}, ...items);
    }
    const tags = {
      rich_text_section: 'p',
      rich_text_quote: 'blockquote',
      rich_text_preformatted: 'pre',
    } as const;
    return el(tags[part.type], {}, ...styled(part.elements, names));
  });
  return el('div', { class: 'mrkdwn' }, ...parts);
}
