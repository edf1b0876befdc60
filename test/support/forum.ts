import { content as feature } from '../../features/content/index.js';
import { idOf } from '../../runtime/ids.js';
import { dashboardOf } from '../../sim/engine/dispatch.js';
import { callOn, periodOn, readerOn, viewOf, worldWith } from './by-hand.js';

/** A network to drive by hand. `members` gives each agent's communities, and every operation takes a minute. */
export function forum(members = { ann: [], bob: [], cy: [] }) {
  const { world, events } = worldWith(['general', 'tech', 'news'], members);
  const apply = (event) => {
    events.push(event);
    world.apply(event);
  };
  const self = {
    world,
    network: world.get(feature),
    events,
    apply,
    openMessages: false,
    now: 0,
    /** Gives a read's view, a refusal, or the event of a write. */
    do(agent, name, args, view = {}) {
      self.now += 60_000;
      const period = periodOn(world, self.now, {
        append: apply,
        scenario: { messages: self.openMessages ? 'open' : 'friends' },
      });
      const outcome = callOn(period, agent, { name, args }, { id: idOf(self.now), view });
      return outcome.events && name !== 'get_inbox' ? outcome.events[0] : viewOf(outcome);
    },
    post: (agent, title, community = 'general') =>
      self.do(agent, 'create_post', { community, title, body: `On ${title}` }).id,
    comment: (agent, parent, body = 'Because.') => self.do(agent, 'create_comment', { reply_to: parent, body }).id,
    peek(agent, view = {}, luck = 0.5) {
      const period = periodOn(world, self.now);
      const { sections } = dashboardOf(period, readerOn(period, agent, { luck, ...view }));
      const { feeds, ownPosts, ...rest } = Object.fromEntries(
        Object.entries(sections).map(([name, each]) => [name, each.view]),
      );
      return { dashboard: { ...rest, ...feeds }, ownPosts };
    },
    /** A session in which the agent only looks. */
    visit(agent, view = {}) {
      self.now += 60_000;
      const { dashboard } = self.peek(agent, view);
      apply({ type: 'session', agent, at: self.now, calls: 0 });
      return dashboard;
    },
  };
  return self;
}
