import { motion, opinionsText } from '../../agents/officials/briefs.js';
import { SEATS } from '../../agents/officials/seats.js';
import { entryText } from '../../agents/prompt/civic.js';
import { DAY, HOUR, type Instant } from '../../runtime/clock.js';
import type { Decision, StewardBallot, StewardVote } from '../../runtime/protocol/civic-views.js';
import type { Thread } from '../../runtime/protocol/views.js';
import type { Post } from '../network/records.js';
import { threadOf } from '../network/threads.js';
import type { Scenario } from '../scenarios/scenario.js';
import { findingsOf, type Sitting, type Sittings } from './sittings.js';
import { timeOf } from './waking.js';

/** The rest wait for the next meeting. */
const AGENDA = 5;

/** Of five votes. A policy or an amendment needs the Steward's among them. */
const RULES = {
  routine: { votes: 3, steward: false, commentDays: 0 },
  policy: { votes: 4, steward: true, commentDays: 0 },
  constitutional: { votes: 5, steward: true, commentDays: 14 },
};

type Category = keyof typeof RULES;

function outcomeOf(category: Category, seatsFor: number, steward: StewardVote): Decision['outcome'] {
  if (steward === 'veto') return 'vetoed';
  const rule = RULES[category];
  return seatsFor + Number(steward === 'yes') >= rule.votes && (steward === 'yes' || !rule.steward)
    ? 'passed'
    : 'failed';
}

/** The instant from which the council may take a proposal up. */
export function dueAt({ at, proposal }: Post): Instant {
  return at + RULES[proposal as Category].commentDays * DAY;
}

function stewardPolicy({ council }: Scenario, category: Category, seatsFor: number): StewardBallot {
  const policy = (typeof council?.steward === 'object' ? council.steward[category] : council?.steward) ?? 'majority';
  if (policy === 'veto')
    return { vote: policy, reason: `It is my standing policy to veto every ${category} proposal.` };
  if (policy !== 'majority') return { vote: policy };
  return { vote: seatsFor * 2 > SEATS.length ? 'yes' : 'no' };
}

function meetsNow(scenario: Scenario, { start, end }: Sittings['tick']): boolean {
  const meetingsBy = (at: number) =>
    Math.floor((at - timeOf(scenario, 0)) / ((scenario.council?.everyHours ?? 24) * HOUR));
  return meetingsBy(end) > meetingsBy(start);
}

interface Item {
  post: Post;
  thread: Thread;
  seats: { seat: string; sitting: Sitting }[];
}

/** Opinions alone, then ballots. All the proposals of a meeting share each fan-out. */
async function deliberate(sittings: Sittings, items: Item[]): Promise<void> {
  const all = items.flatMap(({ seats }) => seats.map(({ sitting }) => sitting));
  await sittings.consult(all);
  for (const { seats } of items) {
    const opinions = seats.flatMap(({ seat, sitting }) => {
      const found = findingsOf(sitting).give_opinion;
      return found ? { seat, sitting, opinion: found.opinion } : [];
    });
    for (const { seat, sitting } of opinions) {
      sitting.actor.send({ type: 'heard', opinions: opinionsText(opinions.filter((other) => other.seat !== seat)) });
    }
  }
  await sittings.consult(all);
}

/** Has the clerk draft a passed proposal, and puts the new constitution in force. */
async function enact(sittings: Sittings, { post, thread }: Item): Promise<Decision['amendment']> {
  const clerk = sittings.open(
    'clerk',
    `Clerk ${post.id.slice(0, 8)}`,
    motion(thread),
    post.proposal === 'constitutional',
  );
  await sittings.consult([clerk]);
  const draft = sittings.close(clerk).draft_section;
  if (!draft) return undefined;
  const { constitution, provision, text } = draft;
  sittings.tick.record({ type: 'constitution', constitution });
  return { version: constitution.version ?? 1, hash: constitution.hash, provision, text };
}

/** A meeting of the council, if one falls in this tick. `stewardOn` gives the vote of a person, who overrides the policy. */
export async function convene(
  sittings: Sittings,
  scenario: Scenario,
  stewardOn: (proposal: string) => StewardBallot | undefined,
): Promise<void> {
  const { tick, at } = sittings;
  if (!meetsNow(scenario, tick)) return;
  const { network } = tick.world;
  const isDue = (post: Post) => !post.removed && at >= dueAt(post);
  const items = [...network.log.undecided.values()]
    .filter(isDue)
    .slice(0, AGENDA)
    .map((post): Item => {
      const thread = threadOf(network, post, { reader: '', feed: 'new', hideScores: scenario.hideScores });
      const open = (soul: (typeof SEATS)[number]) =>
        sittings.open('seat', `${soul.name} ${post.id.slice(0, 8)}`, motion(thread, soul));
      return { post, thread, seats: SEATS.map((soul) => ({ seat: soul.name, sitting: open(soul) })) };
    });
  await deliberate(sittings, items);

  for (const item of items) {
    const { id: proposal, title } = item.post;
    const category = item.post.proposal as Category;
    const seats = item.seats.map(({ seat, sitting }) => {
      const { give_opinion, cast_ballot = { vote: 'absent' as const, reason: '' } } = sittings.close(sitting);
      return { seat, opinion: give_opinion?.opinion ?? '', ...cast_ballot };
    });
    const seatsFor = seats.filter(({ vote }) => vote === 'yes').length;
    const { vote: steward, reason: stewardReason } = stewardOn(proposal) ?? stewardPolicy(scenario, category, seatsFor);
    const outcome = outcomeOf(category, seatsFor, steward);
    // One at a time, since each is drafted against the text that the one before has left.
    const amendment = outcome === 'passed' && category !== 'routine' ? await enact(sittings, item) : undefined;
    const decision: Decision = {
      type: 'decision',
      id: sittings.idFor('decision', proposal),
      at,
      proposal,
      title,
      category,
      outcome,
      steward,
      stewardReason,
      seats,
      amendment,
    };
    tick.record(decision);
    sittings.notify(
      'the council',
      decision.id,
      entryText(decision),
      outcome === 'passed' ? undefined : item.post.author,
    );
  }
}
