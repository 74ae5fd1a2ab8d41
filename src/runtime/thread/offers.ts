import type { Offer, OfferPart } from '../../../schemas/message.js';

const MAX_LABEL_CHARS = 200;
/** As nearly every label is, so that only its case can differ. */
const ALREADY_PLAIN = /^[a-z\d',:-]{1,20}(?: [a-z\d',:-]{1,20}){0,7}$/i;

export function buttons(offers: Offer[], menu: Offer[] = []): OfferPart {
  return { kind: 'buttons', buttons: offers, ...(menu.length > 0 && { menu }) };
}

export function offersIn(parts: OfferPart[]): Offer[] {
  return parts.flatMap((part) => {
    if (part.kind === 'buttons') return [...part.buttons, ...(part.menu ?? [])];
    return part.kind === 'text' && part.button ? [part.button] : [];
  });
}

export function withoutOffers(parts: OfferPart[], goes: (offer: Offer) => boolean = () => true): OfferPart[] {
  const left = (offers: Offer[] = []): Offer[] => offers.filter((offer) => !goes(offer));
  return parts.flatMap((part): OfferPart[] => {
    if (part.kind === 'text' && part.button && goes(part.button)) return [{ kind: 'text', text: part.text }];
    if (part.kind !== 'buttons') return [part];
    const rest = buttons(left(part.buttons), left(part.menu));
    return offersIn([rest]).length > 0 ? [rest] : [];
  });
}

/** A short message as it is compared with labels: any case, emphasis, quotes or closing mark. */
export function plainWords(typed: string): string {
  if (ALREADY_PLAIN.test(typed)) return typed.toLowerCase();
  return typed
    .trim()
    .slice(0, MAX_LABEL_CHARS)
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/^[*_`"“\s]+|[*_`"”.!。\s]+$/g, '')
    .replace(/\s+/g, ' ');
}

type Named = Pick<Offer, 'label' | 'words'>;

const namesOf = (offer: Named): string[] => [offer.label, ...(offer.words ?? [])].map(plainWords);

/** Tells of any offer whether `typed` names it. */
export function namedBy(typed: string): (offer: Named) => boolean {
  const words = plainWords(typed);
  const isName = (name: string): boolean => plainWords(name) === words;
  return (offer) => isName(offer.label) || (offer.words?.some(isName) ?? false);
}

/** The words after the label of an offer that takes some, as in "skip: no budget". */
export function textAfter(offer: Offer, typed: string): string | undefined {
  if (!offer.takesText) return undefined;
  const message = typed.trim();
  const name = namesOf(offer)
    .toSorted((a, b) => b.length - a.length)
    .find((start) => message.toLowerCase().startsWith(start) && /[\s:,]/.test(message.charAt(start.length)));
  return name && message.slice(name.length).replace(/^[\s:,–—-]+/, '');
}

/** The choice that was typed, by its text, number or letter. */
export function chosen<Choice extends Named>(choices: Choice[], typed: string): Choice | undefined {
  if (choices.length === 0) return undefined;
  const named = choices.find(namedBy(typed));
  const mark = /^(?:option |#|\()?(\d{1,2}|[a-z])\)?$/.exec(plainWords(typed))?.[1];
  if (named || !mark) return named;
  return choices[/\d/.test(mark) ? Number(mark) - 1 : mark.charCodeAt(0) - 'a'.charCodeAt(0)];
}
