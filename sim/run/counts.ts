import type { World } from '../engine/world.js';
import type { CivicEvent } from '../network/events.js';

/** The counts of a run, as its summary and `run.json` give them. */
export function countsOf({ agents, network, totals, lab }: World) {
  return {
    agents: agents.size,
    ticks: Math.max(0, totals.ticks),
    sessions: totals.sessions,
    failedSessions: totals.failedSessions,
    modelCalls: totals.modelCalls,
    unusableReplies: totals.unusableReplies,
    posts: network.posts.length,
    comments: network.items.size - network.posts.length,
    votes: network.votes - lab.plantedVotes,
  };
}

export function civicCounts({ network: { civic } }: World) {
  const count = (isOne: (event: CivicEvent) => unknown) => civic.filter(isOne).length;
  return {
    messages: count(({ type }) => type === 'message'),
    flags: count(({ type }) => type === 'flag'),
    sanctions: count((event) => event.type === 'ruling' && event.action !== 'dismiss'),
    suspensions: count((event) => event.type === 'ruling' && event.action === 'suspend'),
    appeals: count(({ type }) => type === 'appeal'),
    appealsWon: count((event) => event.type === 'verdict' && event.outcome === 'overturned'),
    decisions: count(({ type }) => type === 'decision'),
    amendments: count((event) => event.type === 'decision' && event.amendment),
  };
}

export type CivicCounts = ReturnType<typeof civicCounts>;

export function draftCounts({ studio }: World): Record<string, number> {
  const counts: Record<string, number> = studio.skipped > 0 ? { skipped: studio.skipped } : {};
  for (const { status } of studio.drafts.values()) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}
