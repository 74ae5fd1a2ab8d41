import { z } from 'zod';
import { checkBlocks, checkContent, checkView } from '../block-kit/surfaces.js';
import { isJson } from '../json.js';
import { BrokenRule, Refused } from '../refused.js';
import { idArg, method, type Method } from './method.js';

const hash = z.string().optional();

export const viewMethods: Record<string, Method> = {
  'views.open': method(undefined, { trigger_id: idArg }, ({ views, triggers }, args, { view }) => {
    const content = checkView(view, 'modal');
    return { view: views.onWire(views.open(triggers.use(args.trigger_id), content)) };
  }),

  'views.push': method(undefined, { trigger_id: idArg }, ({ views, triggers }, args, { view }) => {
    const content = checkView(view, 'modal');
    const user = triggers.use(args.trigger_id);
    if (!views.top(user)) throw new Refused('not_found');
    return { view: views.onWire(views.push(user, content)) };
  }),

  'views.update': method(undefined, { view_id: idArg, hash }, ({ views }, args, { view }) => ({
    view: views.onWire(views.update(args.view_id, checkView(view), args.hash)),
  })),

  'views.publish': method(undefined, { user_id: idArg, hash }, ({ views, workspace }, args, { view }) => ({
    view: views.onWire(views.publish(workspace.user(args.user_id).id, checkView(view, 'home'), args.hash)),
  })),

  /** Asking whether blocks are valid breaks no rule, even when they aren't. */
  'blocks.validate': method(undefined, {}, (_world, _args, { blocks, message, view }) => {
    try {
      if (view !== undefined) checkView(view);
      else if (isJson(message)) checkContent(message);
      else checkBlocks(blocks);
      return {};
    } catch (error) {
      if (!(error instanceof BrokenRule)) throw error;
      throw new Refused(error.code, {
        ...error.extra,
        errors: [{ code: error.code, message: error.detail }],
      });
    }
  }),
};
