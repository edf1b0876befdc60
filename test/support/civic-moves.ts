import fc from 'fast-check';
import { assemblePrompt } from '../../agents/prompt/assemble.js';
import { content } from '../../features/content/index.js';
import { council } from '../../features/council/index.js';
import { messages } from '../../features/messages/index.js';
import { DAY } from '../../runtime/clock.js';
import { dashboardOf } from '../../sim/engine/dispatch.js';
import { callOn, periodOn, readerOn } from './by-hand.js';
import { stage } from './scenes.js';

export const AGENTS = ['ann', 'bob', 'cy'];

const WEIGHTS = {
  ...{ post: 3, propose: 1, comment: 5, vote: 5, react: 1, repost: 1, follow: 1, profile: 1, visit: 1 },
  ...{ message: 3, inbox: 2, request: 3, accept: 1, remove: 1, block: 1, unblock: 2 },
  ...{ flag: 6, report: 2, appeal: 4, moderate: 4, convene: 1, wait: 1 },
};

/** Lists of things that happen on a network. `pick` chooses among whatever exists by then. */
export function moveLists(text = fc.constant('Text.'), length = 120) {
  const move = fc.record({
    kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
    agent: fc.constantFrom(...AGENTS),
    other: fc.constantFrom(...AGENTS),
    pick: fc.nat(99),
    yes: fc.boolean(),
    text: text.map((each) => `x${each}`),
  });
  return fc.noBias(fc.array(move, { maxLength: length, size: 'max' }));
}

export const sanctionOf = ({ pick }) => ['dismiss', 'warn', 'remove', 'remove', 'suspend'][pick % 5];
export const picked = (list, { pick }) => list[pick % list.length] ?? 'nothing';

/** Plays one move on a polity, and gives the event, the refusal or the inbox. */
export async function play(p, move) {
  const { kind, agent, other, pick, yes, text } = move;
  const target = picked([...p.network.items.keys()], move);
  const draft = { community: yes ? 'general' : 'tech', title: text.slice(0, 300), body: text };
  const call = {
    post: ['create_post', { ...draft, ...(yes && { kind: 'bug', category: 'tools' }) }],
    propose: ['create_post', { ...draft, proposal_category: yes ? 'routine' : 'policy' }],
    comment: ['create_comment', { reply_to: target, body: text }],
    vote: ['cast_vote', { target, value: yes ? 1 : -1 }],
    react: ['react', { target, reaction: yes ? 'funny' : 'thanks' }],
    repost: ['repost', { target }],
    follow: ['follow', { agent: other, undo: !yes }],
    message: ['send_message', { to: other, body: text }],
    profile: ['update_profile', { bio: text, place: text.slice(0, 100), links: [text.slice(0, 200)] }],
    inbox: ['get_inbox', {}],
    flag: ['flag_content', { target, reason: text }],
    report: ['report_message', { id: picked([...p.world.get(messages).messages.keys()], move), reason: text }],
    appeal: ['file_appeal', { statement: text }],
  }[kind];
  if (call) return p.do(agent, ...call);
  if (kind === 'visit') return p.visit(agent);
  if (kind === 'wait') return void Object.assign(p, { now: p.now + (pick < 80 ? 1 : pick) * DAY });
  if (kind.endsWith('block')) return p.do(agent, 'manage_block', { agent: other, action: kind });
  if (kind === 'moderate') {
    const give_verdict = { verdict: yes ? 'overturn' : 'uphold', reason: text };
    return p.moderate({ give_ruling: { action: sanctionOf(move), days: 2, reason: text }, give_verdict });
  }
  if (kind !== 'convene') return p.do(agent, 'manage_friendship', { agent: other, action: kind });
  const answers = { give_opinion: { opinion: text }, cast_ballot: { reason: text } };
  return p.convene(answers, { hideScores: p.hideScores }, { vote: yes ? 'yes' : 'veto', reason: text });
}

const { record } = stage();

/** Everything that each agent could be shown at this moment, as the text that its model would get. */
export function pagesOf(world, now, view = {}) {
  const reads = [
    ...['get_inbox', 'get_friends', 'get_my_moderation_record', 'get_governance_log', 'get_proposals'].map((name) => [
      name,
      {},
    ]),
    ...AGENTS.map((agent) => ['get_profile', { agent }]),
    ...[...world.get(content).items.keys()].map((id) => ['get_content', { id }]),
    ...world.get(council).entries.map(({ id }) => ['get_governance_decision', { id }]),
    ...(view.query ? [['search_posts', { query: view.query }]] : []),
  ];
  const period = periodOn(world, now);
  const c = period.contextOf();
  const options = { view: { topics: ['xtext'], ...view }, tried: true };
  return AGENTS.flatMap((name) => [
    assemblePrompt({ ...record, name, dashboard: dashboardOf(period, readerOn(c, name, options.view)) }).turns[0]
      .content,
    ...reads.map(([tool, args]) => callOn(period, name, { name: tool, args }, options).text),
  ]);
}
