import type { InputBlock, InputBlockElement } from '@slack/types';
import type { FieldValue } from '../wire.js';
import { unsupported } from './blocks.js';
import { el } from './dom.js';
import { readDraft, saveDraft } from './drafts.js';
import { type Names, plainText } from './mrkdwn.js';
import { toUpload } from './server.js';

interface Input {
  node: HTMLElement;
  read: () => FieldValue | Promise<FieldValue>;
}

export interface Field extends Input {
  showError: (error: string | undefined) => void;
}

interface Choice {
  value: string;
  label: string;
}

function dropdown(choices: Choice[], initial: string | undefined, placeholder: string): Input {
  const options = [{ value: '', label: placeholder || 'Choose…' }, ...choices].map(({ value, label }) =>
    el('option', { value, selected: value === initial }, label),
  );
  const node = el('select', {}, ...options);
  return { node, read: () => node.value };
}

function ticks(type: 'checkbox' | 'radio', choices: Choice[], initial: (string | undefined)[] = []): Input {
  const name = `ticks-${Math.random()}`;
  const boxes = choices.map(({ value }) =>
    el('input', { type, name, value, checked: initial.includes(value) }),
  );
  const labels = choices.map((choice, index) => el('label', {}, boxes[index], choice.label));
  return {
    node: el('div', { class: 'ticks', role: type === 'radio' ? 'radiogroup' : 'group' }, ...labels),
    read() {
      const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
      return type === 'radio' ? (ticked[0] ?? '') : ticked;
    },
  };
}

/** `draft` is what was entered before a reload. */
function input(element: InputBlockElement, names: Names, draft: string | string[] | undefined): Input {
  const placeholder = plainText(('placeholder' in element && element.placeholder?.text) || '', names);
  const people = names.users
    .filter((user) => !user.isBot)
    .map((user) => ({ value: user.id, label: user.name }));
  const groups = ('option_groups' in element && element.option_groups) || [];
  const choices = [
    ...(('options' in element && element.options) || []),
    ...groups.flatMap((each) => each.options),
  ].map((option) => ({ value: option.value ?? '', label: plainText(option.text.text, names) }));
  const many = draft === undefined ? undefined : [draft].flat();
  const one = many?.[0];
  switch (element.type) {
    case 'plain_text_input': {
      const node = element.multiline
        ? el('textarea', { rows: '5', placeholder })
        : el('input', { type: 'text', placeholder });
      node.value = one ?? element.initial_value ?? '';
      return { node, read: () => node.value };
    }
    case 'static_select':
      return dropdown(choices, one ?? element.initial_option?.value, placeholder);
    case 'users_select':
      return dropdown(people, one ?? element.initial_user, placeholder);
    case 'multi_users_select':
      return ticks('checkbox', people, many ?? element.initial_users);
    case 'radio_buttons':
      return ticks('radio', choices, [one ?? element.initial_option?.value]);
    case 'checkboxes':
    case 'multi_static_select':
      return ticks('checkbox', choices, many ?? element.initial_options?.map((option) => option.value));
    case 'file_input': {
      const accept = element.filetypes?.map((type) => `.${type}`).join(',');
      const node = el('input', { type: 'file', accept, multiple: element.max_files !== 1 });
      const read = async (): Promise<FieldValue> => ({
        files: await Promise.all(Array.from(node.files ?? [], toUpload)),
      });
      return { node, read };
    }
    default:
      return { node: unsupported(element.type), read: () => '' };
  }
}

let fieldCount = 0;

export function renderField(block: InputBlock, names: Names, draftKey: string): Field {
  const id = `field-${++fieldCount}`;
  const { node, read } = input(block.element, names, readDraft(draftKey));
  node.id = id;
  node.setAttribute('aria-labelledby', `${id}-label`);
  node.setAttribute('aria-describedby', `${id}-error ${id}-hint`);
  const error = el('p', { class: 'field-error', id: `${id}-error`, role: 'alert', hidden: true });
  const showError = (text: string | undefined): void => {
    error.textContent = text ?? '';
    error.hidden = !text;
    node.setAttribute('aria-invalid', String(Boolean(text)));
  };
  node.addEventListener('input', () => {
    showError(undefined);
    if (block.element.type !== 'file_input') saveDraft(draftKey, read());
  });
  const label = el('label', { for: id, id: `${id}-label` }, plainText(block.label.text, names));
  return {
    node: el(
      'div',
      { class: 'field' },
      el('div', {}, label, block.optional && el('span', { class: 'quiet' }, ' (optional)')),
      node,
      error,
      block.hint && el('p', { class: 'quiet', id: `${id}-hint` }, plainText(block.hint.text, names)),
    ),
    read,
    showError,
  };
}
