import type { World } from '../engine/world.js';

/** The counts of a run, as its summary and `run.json` give them. */
export function countsOf({ agents, network, totals }: World) {
  return {
    agents: agents.size,
    ticks: Math.max(0, totals.ticks),
    sessions: totals.sessions,
    failedSessions: totals.failedSessions,
    modelCalls: totals.modelCalls,
    unusableReplies: totals.unusableReplies,
    posts: network.posts.length,
    comments: network.items.size - network.posts.length,
    votes: network.votes,
  };
}
