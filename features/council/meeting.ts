// One meeting of the council: opinions, ballots, the Steward's vote, and any amendment.
import {
  block,
  type Context,
  DAY,
  type FeatureEvent,
  HOUR,
  type Instant,
  type PersonInput,
  type Sitting,
} from '../../agents/kit/index.js';
import { content, headingOf, hiddenFrom, type Post, threadOf } from '../content/index.js';
import { notice } from '../messages/index.js';
import { idFor, REASON_LIMIT } from '../moderation/index.js';
import { clerk, councillor } from './offices.js';
import { SEATS } from './seats.js';
import { COUNCIL, type Decision, type StewardBallot, type StewardVote } from './state.js';
import { entryText } from './tools.js';
import { say } from './wording.js';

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

/** The yes votes that a proposal of this category needs, and whether the Steward's must be among them. */
export function thresholdOf(category: string): { votes: number; steward: boolean } {
  const { votes, steward } = RULES[category as Category];
  return { votes, steward };
}

/** The instant from which the council may take a proposal up. */
export function dueAt({ at, proposal }: Post): Instant {
  return at + RULES[proposal as Category].commentDays * DAY;
}

/** The proposals that wait for a decision, oldest first. */
export function openProposals(c: Context): Post[] {
  const isRemoved = hiddenFrom(c, '');
  return c.get(content).proposals.filter((post) => !isRemoved(post) && !c.get(COUNCIL).decisionOn(post.id));
}

/** The last vote that a person has cast as the Steward. It overrides the scenario's policy. */
export function stewardOn(c: Context, proposal: string): StewardBallot | undefined {
  const isOnIt = (input: PersonInput) =>
    input.type === 'steward' && Object(input).proposal === proposal && input.tick <= c.tick;
  return c.inputs.findLast(isOnIt) as StewardBallot | undefined;
}

function stewardPolicy(c: Context, category: Category, seatsFor: number): StewardBallot {
  const { steward } = c.config(COUNCIL);
  const policy = (typeof steward === 'object' ? steward[category] : steward) ?? 'majority';
  if (policy === 'veto') return { vote: policy, reason: say.standingVeto(c, { category }) };
  if (policy !== 'majority') return { vote: policy };
  return { vote: seatsFor * 2 > SEATS.length ? 'yes' : 'no' };
}

function meetsNow(c: Context): boolean {
  const meetingsBy = (at: Instant) => Math.floor((at - c.began) / ((c.config(COUNCIL).everyHours ?? 24) * HOUR));
  return meetingsBy(c.end) > meetingsBy(c.start);
}

/** A meeting of the council, if one falls in this tick: opinions alone, then ballots. All proposals share each fan-out. */
export function* convene(c: Context): Generator<FeatureEvent | Sitting[]> {
  if (!meetsNow(c)) return;
  const due = openProposals(c).filter((post) => c.at >= dueAt(post));
  const agenda = due.slice(0, AGENDA).map((post) => {
    const thread = threadOf(c, post, c.reader(''));
    const seats = SEATS.map((soul) => ({
      seat: soul.name,
      sitting: c.sit(`${soul.name} ${post.id.slice(0, 8)}`, councillor, { thread, soul }),
    }));
    return { post, thread, seats };
  });
  const all = agenda.flatMap(({ seats }) => seats.map(({ sitting }) => sitting));
  yield all;
  for (const { seats } of agenda) {
    for (const { seat, sitting } of seats) {
      const others = seats.flatMap((other) => {
        const { opining } = other.sitting.findings;
        return opining && other.seat !== seat ? `${other.seat}:\n${block(opining.opinion, REASON_LIMIT)}` : [];
      });
      sitting.tell([...(others.length > 0 ? others : [say.noOpinions(c)]), say.nowVote(c)].join('\n\n'));
    }
  }
  yield all;

  for (const { post, thread, seats: sittings } of agenda) {
    const [proposal, title] = [post.id, headingOf(post)];
    const category = post.proposal as Category;
    for (const { sitting } of sittings) yield sitting.close();
    const seats = sittings.map(({ seat, sitting }) => {
      const { opining, voting = { vote: 'absent' as const, reason: '' } } = sitting.findings;
      return { seat, opinion: opining?.opinion ?? '', ...voting };
    });
    const seatsFor = seats.filter(({ vote }) => vote === 'yes').length;
    const { vote: steward, reason: stewardReason } = stewardOn(c, proposal) ?? stewardPolicy(c, category, seatsFor);
    const outcome = outcomeOf(category, seatsFor, steward);
    let amendment: Decision['amendment'];
    // One at a time, since each is drafted against the text that the one before has left.
    if (outcome === 'passed' && category !== 'routine') {
      const sitting = c.sit(`Clerk ${proposal.slice(0, 8)}`, clerk, { thread });
      yield [sitting];
      yield sitting.close();
      if (sitting.findings.drafting) {
        const { constitution, provision, text } = sitting.findings.drafting;
        yield { type: 'constitution', constitution } as FeatureEvent;
        amendment = { version: constitution.version ?? 1, hash: constitution.hash, provision, text };
      }
    }
    const id = idFor(c, 'decision', proposal);
    const decision: Decision = {
      type: 'decision',
      id,
      at: c.at,
      proposal,
      title,
      category,
      outcome,
      steward,
      stewardReason,
      seats,
      amendment,
    };
    yield decision;
    yield notice(
      c,
      idFor(c, 'notice', id),
      entryText(decision, c),
      outcome === 'passed' ? undefined : post.author,
      say.name(c),
    );
  }
}
