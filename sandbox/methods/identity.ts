import { APP, GROUPS, TEAM, teamOf } from '../workspace.js';
import { idArg, method, type Method } from './method.js';

function offsetSeconds(timeZone: string, atMs: number): number {
  const zone = new Date(atMs).toLocaleString('en-US', { timeZone, timeZoneName: 'longOffset' });
  const [, sign = '+', hours = '0', minutes = '0'] = /GMT([+-])(\d\d):(\d\d)/.exec(zone) ?? [];
  return (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
}

export const identityMethods: Record<string, Method> = {
  'auth.test': method(undefined, {}, ({ workspace }) => ({
    url: `${workspace.url}/`,
    team: TEAM.name,
    team_id: TEAM.id,
    user: APP.name,
    user_id: APP.userId,
    bot_id: APP.botId,
    app_id: APP.id,
    is_enterprise_install: false,
  })),

  'apps.connections.open': method(undefined, {}, ({ courier }) => ({ url: courier.sockets.issueUrl() })),

  'usergroups.list': method('usergroups:read', {}, () => ({ usergroups: GROUPS })),

  'users.info': method('users:read', { user: idArg }, ({ workspace }, args) => {
    const user = workspace.user(args.user);
    return {
      user: {
        id: user.id,
        team_id: teamOf(user),
        name: user.name.toLowerCase(),
        real_name: user.name,
        profile: { real_name: user.name, display_name: user.name, team: teamOf(user) },
        tz: user.tz,
        tz_offset: offsetSeconds(user.tz, workspace.now()),
        deleted: user.deactivated ?? false,
        is_bot: user.kind === 'bot',
        is_restricted: user.kind === 'guest',
        is_ultra_restricted: false,
      },
    };
  }),
};
