import { Dashboards } from '../../features/forum/dashboards.js';
import { read } from '../../features/forum/reads.js';
import { Network } from '../../features/forum/state.js';
import { OPERATIONS } from '../../features/forum/tools.js';
import { outcomeOf, rule } from '../../features/forum/writes.js';
import { idOf } from '../../runtime/ids.js';

/** A network to drive by hand. `members` gives each agent's communities, and every operation takes a minute. */
export function forum(members = { ann: [], bob: [], cy: [] }) {
  const network = new Network();
  const events = [];
  const apply = (event) => {
    events.push(event);
    network.apply(event);
  };
  for (const slug of ['general', 'tech', 'news']) apply({ type: 'community', slug });
  for (const [agent, communities] of Object.entries(members)) apply({ type: 'joined', agent, communities });
  const lensOf = (reader, view) => ({ reader, feed: 'new', hideScores: false, ...view });
  const self = {
    network,
    events,
    apply,
    openMessages: false,
    now: 0,
    /** Gives a read's outcome, a refusal, or the event of a write. */
    do(agent, name, input, view = {}) {
      self.now += 60_000;
      const operation = { name, args: OPERATIONS[name].args.parse(input) };
      if (!OPERATIONS[name].writes) return read(network, operation, lensOf(agent, view), self.now);
      const ruling = rule(network, operation, {
        agent,
        at: self.now,
        id: () => idOf(self.now),
        openMessages: self.openMessages,
      });
      if (!('type' in ruling)) return ruling;
      const outcome = outcomeOf(network, ruling);
      apply(ruling);
      return name === 'get_inbox' ? outcome : ruling;
    },
    post: (agent, title, community = 'general') =>
      self.do(agent, 'create_post', { community, title, body: `On ${title}` }).id,
    comment: (agent, parent, body = 'Because.') => self.do(agent, 'create_comment', { reply_to: parent, body }).id,
    peek: (agent, view = {}, luck = 0.5) => new Dashboards(network, self.now).of(lensOf(agent, view), luck),
    /** A session in which the agent only looks. */
    visit(agent, view = {}) {
      self.now += 60_000;
      const { dashboard } = self.peek(agent, view);
      apply({ type: 'session', agent, at: self.now });
      return dashboard;
    },
  };
  return self;
}
