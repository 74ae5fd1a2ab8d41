import { el } from './dom.js';
import { ownPlace, placeOf } from './place.js';
import { fetchEmoji, watch } from './server.js';
import { Workspace } from './workspace.js';

const USER_KEY = 'discover-sandbox-user';

const emoji = await fetchEmoji();
const offline = el(
  'p',
  { class: 'offline', role: 'alert', hidden: true },
  'The sandbox has stopped. Waiting for it…',
);
let workspace: Workspace | undefined;
let stopWatching: (() => void) | undefined;

/** The choice is kept per tab, so two tabs can be two people. */
function become(user: string): void {
  sessionStorage.setItem(USER_KEY, user);
  stopWatching?.();
  stopWatching = watch(
    user,
    (state) => {
      offline.hidden = true;
      if (workspace) return workspace.update(state);
      workspace = new Workspace(state, emoji, become);
      document.body.replaceChildren(offline, workspace.node);
      workspace.open(placeOf(new URL(location.href)) ?? { channel: '' });
    },
    () => (offline.hidden = false),
  );
}

document.addEventListener('click', (event) => {
  const anchor = event.target instanceof Element ? event.target.closest('a') : null;
  const place = anchor && ownPlace(anchor.href);
  if (!place || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.querySelector<HTMLDialogElement>('dialog.viewer')?.close();
  workspace?.go(place);
});

become(sessionStorage.getItem(USER_KEY) ?? '');
