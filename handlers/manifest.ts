export const EVENTS_PATH = '/slack/events';

/** The bot token's scopes, each with what needs it. */
export const BOT_SCOPES = {
  commands: 'the slash command and the shortcut',
  'app_mentions:read': 'mentions',
  'chat:write': 'posts, updates and private notes',
  'channels:join': 'joining a public channel in which the command is used',
  'channels:history': 'replies in public channels',
  'groups:history': 'replies in private channels',
  'im:history': 'direct messages',
  'mpim:history': 'replies in group messages',
  'channels:read': 'who is in a public channel, and whether it is shared with another organisation',
  'groups:read': 'the same for a private channel',
  'im:read': 'the same for a direct message',
  'mpim:read': 'the same for a group message',
  'im:write': 'starting a direct message',
  'files:read': 'reading attachments, and checking that an upload arrived',
  'files:write': 'attaching the documents',
  'users:read': 'names, and who is a guest',
};

/** The bot works without these, each with what it then does. */
export const OPTIONAL_SCOPES = { 'usergroups:read': "a mention of a group keeps the group's id" };

export const SPEC_SHORTCUT = {
  type: 'message',
  callback_id: 'start_spec',
  name: 'Start a spec from this',
  description: 'Reads the thread, then asks about the gaps',
};

const BOT_EVENTS = [
  'app_home_opened',
  'app_mention',
  'channel_shared',
  'message.channels',
  'message.groups',
  'message.im',
  'message.mpim',
];

/** The Slack app manifest: for HTTP mode with the service's public address, and for Socket Mode without. */
export function appManifest(address: URL | undefined): object {
  const requestUrl = address && eventsUrl(address);
  return {
    display_information: {
      name: 'Discover',
      description: 'Interviews your team about an idea, and leaves a testable spec on a git branch.',
      background_color: '#1f3a4d',
    },
    features: {
      app_home: {
        home_tab_enabled: true,
        messages_tab_enabled: true,
        messages_tab_read_only_enabled: false,
      },
      bot_user: { display_name: 'discover', always_online: true },
      shortcuts: [SPEC_SHORTCUT],
      slash_commands: [
        {
          command: '/discover',
          description: 'Turn an idea into a spec',
          usage_hint: '[idea] or help',
          should_escape: true,
          url: requestUrl,
        },
      ],
    },
    oauth_config: { scopes: { bot: Object.keys({ ...BOT_SCOPES, ...OPTIONAL_SCOPES }) } },
    settings: {
      event_subscriptions: { bot_events: BOT_EVENTS, request_url: requestUrl },
      interactivity: { is_enabled: true, request_url: requestUrl },
      socket_mode_enabled: requestUrl === undefined,
      org_deploy_enabled: false,
      token_rotation_enabled: false,
    },
  };
}

function eventsUrl({ origin, pathname }: URL): string {
  const base = origin + pathname.replace(/\/$/, '');
  return base.endsWith(EVENTS_PATH) ? base : base + EVENTS_PATH;
}
