import { sendEvent } from '../events.js';
import { APP, teamOf } from '../workspace.js';
import type { World } from '../world.js';

/** What an admin or the network can do to a team in mid-interview, for a visitor to try. */
export class WhatIf {
  isBotAway = false;

  constructor(private readonly world: World) {}

  /** The other organisation's people come and go with the sharing. */
  async share(id: string, isShared: boolean): Promise<void> {
    const { workspace } = this.world;
    const channel = workspace.channels.get(id);
    if (!channel) throw new Error(`There is no channel ${id}.`);
    if (channel.kind === 'dm') throw new Error("A direct message can't be shared.");
    if (channel.shared === isShared) return;
    channel.shared = isShared;
    const outsiders = [...workspace.users.values()].filter(({ kind }) => kind === 'external');
    for (const user of outsiders) channel.members[isShared ? 'add' : 'delete'](user.id);
    workspace.changed({ type: 'workspace' });

    if (!channel.members.has(APP.userId)) return;
    const [team] = outsiders.map(teamOf);
    const event = isShared
      ? { type: 'channel_shared', connected_team_id: team }
      : { type: 'channel_unshared', previously_connected_team_id: team, is_ext_shared: false };
    await sendEvent(this.world, { ...event, channel: id }, isShared);
  }

  deactivate(id: string, isDeactivated: boolean): void {
    const { workspace } = this.world;
    const user = workspace.users.get(id);
    if (!user || user.kind === 'bot') throw new Error(`There is no person ${id}.`);
    user.deactivated = isDeactivated;
    workspace.changed({ type: 'workspace' });
  }

  /** As when a laptop sleeps past Slack's last retry: what happens meanwhile is never sent, and the socket is stale. */
  async sendBotAway(isAway: boolean): Promise<void> {
    if (this.isBotAway === isAway) return;
    const { faults, workspace } = this.world;
    this.isBotAway = isAway;
    if (isAway) faults.hold();
    else {
      await faults.release(() => []);
      faults.dropSockets();
    }
    workspace.changed({ type: 'connection' });
  }
}
