import { council } from '../../features/council/index.js';
import { moderation } from '../../features/moderation/index.js';
import { DAY } from '../../runtime/clock.js';
import { answerAll } from '../../sim/engine/asking.js';
import { periodOn } from './by-hand.js';
import { forum } from './forum.js';

export const calling = (...calls) => ({
  stop: 'end',
  content: calls.map(([name, input], index) => ({ type: 'call', id: `call_${index}`, name, input })),
});

export const ANSWERS = {
  give_ruling: { action: 'warn', provision: 'Article V § 1', reason: 'Rude.' },
  give_verdict: { verdict: 'uphold', reason: 'Fair.' },
  give_opinion: { opinion: 'Sound.' },
  cast_ballot: { vote: 'yes', reason: 'Sound.' },
  draft_section: { article: 'V', title: 'Sources', text: 'Name your sources.' },
};

/** A forum with the real moderator, judge and council. `requests` holds all that they were asked. */
export function polity(members?) {
  const f = forum(members);
  const requests = [];

  /** `answers` changes the arguments of each form, with an object or a function of the call's cause. */
  async function endTick(feature, answers, scenario = {}, inputs = []) {
    f.now += 60_000;
    const answer = async (calls) =>
      calls.map(({ cause, request }) => {
        requests.push({ ...cause, ...request });
        const given = answers[cause.purpose];
        const input = { ...ANSWERS[cause.purpose], ...(typeof given === 'function' ? given(cause) : given) };
        return calling([cause.purpose, input]);
      });
    // A tick of a whole day, so that the council always meets in it.
    const parts = { end: f.now + 1, scenario: { cohorts: [{ model: 'mine' }], ...scenario }, inputs, append: f.apply };
    const period = Object.assign(periodOn(f.world, f.now + 1 - DAY, parts), { tick: f.now });
    for (const step of feature.endTick(period.contextOf(feature.name, { at: f.now }))) {
      if (Array.isArray(step)) await answerAll({ answer }, f.now, step);
      else if (step.type !== 'sitting') period.accept([step]);
    }
  }

  return Object.assign(f, {
    log: f.world.get(council),
    requests,
    moderate: (answers = {}) => endTick(moderation, answers),
    convene(answers = {}, scenario = {}, ballot = undefined) {
      const inputs = ballot
        ? f.network.proposals.map(({ id }) => ({ ...ballot, type: 'steward', tick: 0, proposal: id }))
        : [];
      return endTick(council, answers, scenario, inputs);
    },
    propose: (agent, category, title = 'Sources') =>
      f.do(agent, 'create_post', { community: 'general', title, body: 'Why not.', proposal_category: category }).id,
  });
}
