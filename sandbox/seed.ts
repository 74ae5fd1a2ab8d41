import { APP, type Workspace } from './workspace.js';

const USERS = [
  { id: APP.userId, name: APP.name, kind: 'bot' },
  { id: 'UANA', name: 'Ana', tz: 'Europe/Lisbon' },
  { id: 'UBEN', name: 'Ben', tz: 'America/New_York' },
  { id: 'UCHLOE', name: 'Chloe', tz: 'Europe/Paris' },
  { id: 'UDEV', name: 'Dev', tz: 'Asia/Kolkata' },
  { id: 'UEMI', name: 'Emi', tz: 'Asia/Tokyo' },
  { id: 'UGUEST', name: 'Gus', kind: 'guest', tz: 'America/Los_Angeles' },
  { id: 'UEXT', name: 'Xan', kind: 'external', tz: 'Australia/Sydney' },
] as const;

export function seed(workspace: Workspace): void {
  for (const user of USERS) workspace.addUser(user);
  workspace.addChannel({ id: 'CGENERAL' }).members.add('UGUEST');
  workspace.addChannel({ id: 'CHARDWARE' }).members.add('UGUEST');
  workspace.addChannel({ id: 'CRANDOM', bot: false });
  workspace.addChannel({ id: 'CPRIVATE', kind: 'private', bot: false });
  workspace.addChannel({ id: 'CSHARED', shared: true }).members.add('UGUEST').add('UEXT');
  workspace.addChannel({
    id: 'DANABEN',
    name: 'Ana, Ben',
    kind: 'dm',
    members: ['UANA', 'UBEN'],
    bot: false,
  });
}
