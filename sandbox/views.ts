import type { ViewContent } from './block-kit/surfaces.js';
import { initialValue, inputsOf } from './forms.js';
import type { Json, View } from './model.js';
import { BrokenRule, Refused } from './refused.js';
import { APP, TEAM, type Workspace } from './workspace.js';

const MAX_STACK = 3;

export interface Shown {
  user: string;
  view: View;
  /** What each input holds, by `block_id` and `action_id`. */
  values: Record<string, Record<string, Json>>;
}

/** Each person's stack of modals and their Home tab. */
export class Views {
  private readonly byId = new Map<string, Shown>();
  private readonly stacks = new Map<string, Shown[]>();
  private readonly homes = new Map<string, Shown>();

  constructor(private readonly workspace: Workspace) {}

  get(id: string): Shown | undefined {
    return this.byId.get(id);
  }

  top(user: string): Shown | undefined {
    return this.stacks.get(user)?.at(-1);
  }

  home(user: string): View | undefined {
    return this.homes.get(user)?.view;
  }

  /** Their Home tab, and their modals from the bottom up. */
  shownTo(user: string): Shown[] {
    return [this.homes.get(user) ?? [], this.stacks.get(user) ?? []].flat();
  }

  restore(shown: Shown): void {
    const { user, view } = shown;
    this.byId.set(view.id, shown);
    if (view.type === 'home') this.homes.set(user, shown);
    else this.stacks.set(user, [...(this.stacks.get(user) ?? []), shown]);
  }

  open(user: string, content: ViewContent): View {
    this.clear(user);
    return this.push(user, content);
  }

  push(user: string, content: ViewContent): View {
    const stack = this.stacks.get(user) ?? [];
    if (stack.length >= MAX_STACK)
      throw new BrokenRule('push_limit_reached', `view: a stack holds ${MAX_STACK} views`);
    const shown = this.create(user, content, stack.at(-1)?.view);
    this.stacks.set(user, [...stack, shown]);
    return this.show(shown, shown.view);
  }

  publish(user: string, content: ViewContent, hash?: string): View {
    const current = this.homes.get(user);
    if (current) return this.update(current.view.id, content, hash);
    const shown = this.create(user, content);
    this.homes.set(user, shown);
    return this.show(shown, shown.view);
  }

  update(id: string, content: ViewContent, hash?: string): View {
    const shown = this.byId.get(id);
    if (!shown) throw new Refused('not_found');
    const { type, root_view_id, previous_view_id } = shown.view;
    if (content.type !== type) throw new BrokenRule('invalid_arguments', `view.type: must be ${type}`);
    if (hash && hash !== shown.view.hash) throw new Refused('hash_conflict');
    return this.show(shown, {
      ...content,
      id,
      root_view_id,
      previous_view_id,
      hash: this.workspace.nextTs(),
    });
  }

  showErrors(shown: Shown, errors: Record<string, string>): void {
    this.show(shown, { ...shown.view, errors });
  }

  close({ user, view }: Shown): void {
    this.byId.delete(view.id);
    this.stacks.set(user, this.stacks.get(user)?.filter((shown) => shown.view.id !== view.id) ?? []);
    this.workspace.changed({ type: 'view', user });
  }

  clear(user: string): void {
    for (const shown of this.stacks.get(user) ?? []) this.close(shown);
  }

  /** The view as Slack's API gives it. */
  onWire({ errors: _errors, ...view }: View): Json {
    const values = this.byId.get(view.id)?.values ?? {};
    return { ...view, team_id: TEAM.id, app_id: APP.id, bot_id: APP.botId, state: { values } };
  }

  private create(user: string, content: ViewContent, below?: View): Shown {
    const id = this.workspace.nextId('V');
    const place = { root_view_id: below?.root_view_id ?? id, previous_view_id: below?.id ?? null };
    const shown = { user, view: { ...content, ...place, id, hash: this.workspace.nextTs() }, values: {} };
    this.byId.set(id, shown);
    return shown;
  }

  /** An input whose ids are unchanged keeps what it held, whatever its new initial value. */
  private show(shown: Shown, view: View): View {
    shown.view = view;
    shown.values = Object.fromEntries(
      inputsOf(view).map(({ block_id, element }) => [
        block_id,
        { [element.action_id]: shown.values[block_id]?.[element.action_id] ?? initialValue(element) },
      ]),
    );
    this.workspace.changed({ type: 'view', user: shown.user });
    return view;
  }
}
