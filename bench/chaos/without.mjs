// Preloaded into each `serve` process by `--without`, to break one guard. The product has no such switch.
const built = (path) => import(new URL(`../../dist/${path}.js`, import.meta.url).href);

/** Throws if the method is gone, so that a rename can't leave the guard on unnoticed. */
function replace({ prototype }, name, make) {
  if (typeof prototype[name] !== 'function') throw new Error(`There is no method ${name} to replace.`);
  prototype[name] = make(prototype[name]);
}

const { Conversations } = await built('src/runtime/conversation/conversations');

const BREAK = {
  dedupe() {
    replace(
      Conversations,
      'append',
      (append) =>
        function (id, event) {
          return append.call(this, id, event);
        },
    );
    replace(
      Conversations,
      'appendToThread',
      (append) =>
        function (thread, event) {
          return append.call(this, thread, event);
        },
    );
  },

  // Deleting a second copy would hide the missing look-up, so both go.
  async 'look-up'() {
    const { LeasedConversation } = await built('src/runtime/conversation/leased');
    const task = Object.getOwnPropertyDescriptor(LeasedConversation.prototype, 'task');
    if (!task) throw new Error('There is no look-up to turn off.');
    Object.defineProperty(LeasedConversation.prototype, 'task', {
      get() {
        return Object.assign(task.get.call(this), { attempted: false });
      },
    });
    replace(Conversations, 'noticeOwnPost', () => async () => undefined);
  },

  // The forge seems to hold no tickets, and a question that is sent again gets an id of its own.
  async 'item-look-up'() {
    const send = globalThis.fetch;
    globalThis.fetch = (url, init) =>
      init?.method === 'GET' && new URL(url).pathname.endsWith('/issues')
        ? Promise.resolve(Response.json([]))
        : send(url, init);
    const { Agent } = await built('src/app/mcp/agent');
    replace(
      Agent,
      'ask',
      (ask) =>
        function (...args) {
          this.token = { ...this.token, name: `agent ${crypto.randomUUID()}` };
          return ask.apply(this, args);
        },
    );
  },

  // What couldn't be stored is acknowledged all the same.
  'store-first'() {
    for (const name of ['find', 'formFor', 'open', 'append', 'appendToThread']) {
      replace(
        Conversations,
        name,
        (method) =>
          function (...args) {
            return method.apply(this, args).catch(() => undefined);
          },
      );
    }
  },

  recovery() {
    replace(Conversations, 'recover', () => async () => undefined);
  },

  async 'catch-up'() {
    const { CatchUp } = await built('handlers/catch-up/catch-up');
    replace(CatchUp, 'start', () => async () => undefined);
  },
};

await BREAK[process.env.CHAOS_WITHOUT]();
