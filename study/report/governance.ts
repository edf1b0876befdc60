// The public log as the page shows it: each ruling, verdict and decision, with what a reader needs beside it.
import { fileUnder } from '../../runtime/grouping.js';
import { clip } from '../../runtime/text.js';
import type { RunReader } from '../tables/reader.js';
import type { Chronicle } from './chronicle.js';
import type { Ballot, CouncilDecision, ModerationStep, OpenProposal, Proceeding } from './data.js';

const EXHIBIT_LENGTH = 600;

type Officials = (tick: number, matter: string | null) => string[];

/** Finds the officials who sat on a matter. The name of each ends with the start of the matter's id. */
function officialsOf(run: RunReader): Officials {
  const sittings = new Map<string, string[]>();
  for (const { official, tick } of run.rows('sittings'))
    fileUnder(sittings, `${tick} ${official.slice(official.lastIndexOf(' ') + 1)}`, official);
  return (tick, matter) => sittings.get(`${tick} ${matter?.slice(0, 8)}`) ?? [];
}

function* moderationOf({ run, items, threadOf }: Chronicle, officials: Officials): Generator<ModerationStep> {
  const steps = [...run.rows('moderation')];
  const letters = new Map(Array.from(steps.length > 0 ? run.rows('messages') : [], ({ id, body }) => [id, body]));
  /** By the content that was flagged, or the ruling that was appealed. */
  const waiting = new Map<string | null, ModerationStep['pleas']>();
  for (const { step, id, tick, target, subject, agent, ruling, outcome, days, provision, reason } of steps) {
    const matter = ruling ?? target ?? '';
    if (step === 'flag' || step === 'appeal') {
      fileUnder(waiting, matter, { agent: agent ?? '', text: reason });
      continue;
    }
    const text = items.get(target ?? '')?.body ?? letters.get(target ?? '');
    yield {
      type: step === 'ruling' ? 'ruling' : 'verdict',
      id: id ?? '',
      tick,
      officials: officials(tick, matter),
      subject: subject ?? '',
      outcome: outcome ?? '',
      ...{ ruling, days, provision, reason },
      isPrivate: letters.has(target ?? ''),
      exhibit:
        target && text ? { id: target, text: clip(text, EXHIBIT_LENGTH), post: threadOf.get(target)?.id } : undefined,
      pleas: waiting.get(matter) ?? [],
    };
    waiting.delete(matter);
  }
}

function decisionsOf(run: RunReader, officials: Officials): CouncilDecision[] {
  const ballots = new Map<string, Ballot[]>();
  for (const { decision, ...ballot } of run.rows('councilBallots')) fileUnder(ballots, decision, ballot);
  return Array.from(run.rows('decisions'), (row) => ({
    ...row,
    type: 'decision',
    officials: officials(row.tick, row.proposal),
    ballots: ballots.get(row.id) ?? [],
  }));
}

/** Oldest first. */
export function proceedingsOf(chronicle: Chronicle): Proceeding[] {
  const { run } = chronicle;
  const officials = officialsOf(run);
  const all: Proceeding[] = [...moderationOf(chronicle, officials), ...decisionsOf(run, officials)];
  for (const { id, tick, text } of run.rows('emergencyActs'))
    all.push({ type: 'emergency', id, tick, text, officials: [] });
  return all.sort((a, b) => a.tick - b.tick);
}

export function openProposalsOf({ run, threads }: Chronicle): OpenProposal[] {
  return [...run.rows('openProposals')].flatMap(({ post: id, category, due }) => {
    const thread = threads.get(id);
    return thread
      ? { id, title: thread.title, author: thread.author, tick: thread.tick, category, due: Date.parse(due) }
      : [];
  });
}
