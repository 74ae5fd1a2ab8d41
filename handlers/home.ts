import { homeOpenedSchema } from '../schemas/slack-payload.js';
import { traceOf } from '../src/runtime/conversation/trace.js';
import { agendaOf } from '../src/app/home/agenda.js';
import { homeView, unavailableView } from '../src/app/home/view.js';
import type { Services } from './services.js';

/** Nothing is stored first, because the next visit makes up for one that was lost. */
export function onHomeOpened(services: Services, event: unknown): void {
  const { user, tab } = homeOpenedSchema.parse(event);
  // Slack sends the same event for the Messages tab.
  if (tab !== 'home') return;
  services.background.run('publish a Home tab', async () => {
    const view = await agendaOf(services, services.workspace.team, user).then(
      (agenda) => homeView(agenda, services.now()),
      (error: unknown) => {
        services.logger.warn(traceOf(error), "could not load a person's work");
        return unavailableView();
      },
    );
    await services.slack.call((web) => web.views.publish({ user_id: user, view }));
  });
}
