// Preloaded into each `serve` process by `--without`, to break one guard. The product has no such switch.
const built = (path) => import(new URL(`../../dist/${path}.js`, import.meta.url).href);

/** Logs that a patch is in place, and gives the function that logs its first use. The run compares the two. */
function announce(name) {
  let isUsed = false;
  console.log(`Patched: ${name}`);
  return () => {
    if (!isUsed) console.log(`Reached: ${name}`);
    isUsed = true;
  };
}

/** Throws if the method or getter is gone, so that a rename can't leave the guard on unnoticed. */
function replace(target, name, make) {
  const descriptor = Object.getOwnPropertyDescriptor(target?.prototype ?? {}, name);
  const part = descriptor?.get ? 'get' : 'value';
  if (typeof descriptor?.[part] !== 'function') throw new Error(`There is no method ${name} to replace.`);
  const [reached, patch] = [announce(`${target.name}.${name}`), make(descriptor[part])];
  Object.defineProperty(target.prototype, name, {
    [part](...args) {
      reached();
      return patch.apply(this, args);
    },
  });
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
    replace(
      LeasedConversation,
      'task',
      (task) =>
        function () {
          return Object.assign(task.call(this), { attempted: false });
        },
    );
    replace(Conversations, 'noticeOwnPost', () => async () => undefined);
  },

  // The forge seems to hold no tickets, and a question that is sent again gets an id of its own.
  async 'item-look-up'() {
    const [send, reached] = [globalThis.fetch, announce('the list of tickets')];
    globalThis.fetch = (url, init) => {
      if (init?.method !== 'GET' || !new URL(url).pathname.endsWith('/issues')) return send(url, init);
      reached();
      return Promise.resolve(Response.json([]));
    };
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

  // The catch-up wakes each thread that it has read, which would hide the missing recovery. It now wakes only
  // those for which it has something.
  async recovery() {
    replace(Conversations, 'recover', () => async () => undefined);
    const { Heard } = await built('src/runtime/catch-up/heard');
    const spared = new Set();
    replace(
      Heard,
      'release',
      (release) =>
        async function (how) {
          const hasNothing = !Number(how.missedTo) && (await this.held()).length === 0;
          const isReleased = await release.call(this, how);
          if (hasNothing) spared.add(this.id);
          return isReleased;
        },
    );
    replace(
      Conversations,
      'advance',
      (advance) =>
        async function (id) {
          if (!spared.delete(id)) await advance.call(this, id);
        },
    );
  },

  async 'catch-up'() {
    const { CatchUp } = await built('handlers/catch-up/catch-up');
    replace(CatchUp, 'start', () => async () => undefined);
  },
};

await BREAK[process.env.CHAOS_WITHOUT]();
