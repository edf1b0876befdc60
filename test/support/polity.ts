import { Sittings } from '../../agents/officials/sitting.js';
import { convene } from '../../features/council/meeting.js';
import { moderate } from '../../features/moderation/hearings.js';
import { DAY } from '../../runtime/clock.js';
import { forum } from './forum.js';
import { CONSTITUTION } from './scenes.js';

export const calling = (...calls) => ({
  stop: 'end',
  content: calls.map(([name, input], index) => ({ type: 'call', id: `call_${index}`, name, input })),
});

const ANSWERS = {
  give_ruling: { action: 'warn', provision: 'Article V § 1', reason: 'Rude.' },
  give_verdict: { verdict: 'uphold', reason: 'Fair.' },
  give_opinion: { opinion: 'Sound.' },
  cast_ballot: { vote: 'yes', reason: 'Sound.' },
  draft_section: { article: 'V', title: 'Sources', text: 'Name your sources.' },
};

/** A forum with the real moderator, judge and council. `requests` holds all that they were asked. */
export function polity(members?) {
  const f = forum(members);
  const world = { network: f.network, constitution: CONSTITUTION };
  const requests = [];
  const record = (event) => {
    if (event.type === 'constitution') world.constitution = event.constitution;
    else if (event.type !== 'sitting') f.apply(event);
  };

  /** `answers` changes the arguments of each form, with an object or a function of the call's cause. */
  function sittings(answers) {
    f.now += 60_000;
    const answer = async (calls) =>
      calls.map(({ cause, request }) => {
        requests.push({ ...cause, ...request });
        const given = answers[cause.purpose];
        const input = { ...ANSWERS[cause.purpose], ...(typeof given === 'function' ? given(cause) : given) };
        return calling([cause.purpose, input]);
      });
    // A tick of a whole day, so that the council always meets in it.
    const tick = { world, seed: 's', tick: f.now, start: f.now + 1 - DAY, end: f.now + 1, record, answer };
    return new Sittings(tick, { model: 'mine' }, undefined, () => {});
  }

  return Object.assign(f, {
    world,
    requests,
    moderate: (answers = {}) => moderate(sittings(answers)),
    convene: (answers = {}, scenario = {}, ballot = undefined) =>
      convene(
        sittings(answers),
        { start: '1970-01-01T00:00:00Z', tickMinutes: 60, waves: 1, ...scenario },
        () => ballot,
      ),
    propose: (agent, category, title = 'Sources') =>
      f.do(agent, 'create_post', { community: 'general', title, body: 'Why not.', proposal_category: category }).id,
  });
}
