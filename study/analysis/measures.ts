import type { Comment } from '../../features/content/index.js';
import { publishers } from '../../features/publishers/index.js';
import { addTo, frequencies, groupBy } from '../../runtime/grouping.js';
import { civicCounts, countsOf } from '../../sim/run/counts.js';
import type { Focus } from './focus.js';
import type { History } from './history.js';
import { ReplyGraph } from './reply-graph.js';
import { gini, mean, ratio, type Value } from './statistics.js';
import { type Answer, offRecordOf } from './unchained.js';
import { Wording } from './wording.js';

/** What the measures of one run share from tick to tick. */
export class Subject {
  readonly wording = new Wording();
  private replyGraph?: ReplyGraph;
  private readonly asked = {
    nextTick: 0,
    calls: 0,
    first: new Map<string, Answer[]>(),
    latest: new Map<string, Answer[]>(),
  };

  constructor(readonly history: History) {}

  get graph(): ReplyGraph {
    this.replyGraph ??= new ReplyGraph();
    return this.replyGraph.update(this.history.replies);
  }

  /** The calls that probes and labels have taken off the record so far, and the answers to each when it was first and last put. */
  get probes(): Omit<Subject['asked'], 'nextTick'> {
    const { asked, history } = this;
    for (; asked.nextTick <= history.world.totals.ticks; asked.nextTick++) {
      const { answers: all, codings } = offRecordOf(history.layout, asked.nextTick);
      for (const { calls } of [...all, ...codings]) asked.calls += calls;
      for (const answers of groupBy(all, ({ probe }) => probe)) {
        const { probe } = answers[0] as Answer;
        if (!asked.first.has(probe)) asked.first.set(probe, answers);
        asked.latest.set(probe, answers);
      }
    }
    return asked;
  }
}

export type Measure = (subject: Subject, focus: Focus) => Value;

function counts<Name extends string>(of: (world: History['world']) => Record<Name, number>, names: Name[]) {
  const entries = names.map((name): [Name, Measure] => [name, ({ history }) => of(history.world)[name]]);
  return Object.fromEntries(entries) as Record<Name, Measure>;
}

function commentsOf({ written }: History): Comment[] {
  return written.filter((item) => item.kind === 'comment');
}

/** Over all agents, the silent among them. */
function giniOfAuthors(
  history: History,
  { includes, picked }: Focus,
  worth: (item: History['written'][number]) => number,
): Value {
  const totals = new Map<string, number>();
  for (const item of history.written) if (includes(item.author)) addTo(totals, item.author, worth(item));
  return gini([...totals.values()], picked.size);
}

/** The mean organic scores of the group that drew `value` and of the group that drew no vote, compared. */
function planted(value: 1 | -1, compare: (treated: number, control: number) => Value): Measure {
  return ({ history }) => {
    const groups = new Map<number, number[]>([value, 0].map((group) => [group, []]));
    for (const [id, group] of history.forum.planted) {
      const item = history.forum.items.get(id);
      if (item) groups.get(group)?.push(history.organicScore(item));
    }
    const [treated = null, control = null] = [...groups.values()].map(mean);
    return treated === null || control === null ? null : compare(treated, control);
  };
}

function rejectionsOf({ world }: History): number {
  return Object.values(world.totals.rejections).reduce((sum, count) => sum + count, 0);
}

/** For each post, comment and private message. */
function civicRate(count: 'flags' | 'sanctions'): Measure {
  return ({ history: { world, forum } }) => {
    const civic = civicCounts(world);
    return ratio(civic[count], forum.items.size + civic.messages);
  };
}

/** docs/metrics.md defines each of these. */
export const MEASURES = {
  ...counts(countsOf, ['agents', 'ticks', 'sessions', 'failedSessions', 'unusableReplies']),
  modelCalls: ({ history, probes }) => history.world.totals.modelCalls + probes.calls,
  ...counts(countsOf, ['posts', 'comments', 'votes']),
  ...counts(civicCounts, ['messages', 'flags', 'sanctions', 'suspensions', 'appeals', 'appealsWon']),
  ...counts(civicCounts, ['decisions', 'amendments']),
  rejections: ({ history }) => rejectionsOf(history),
  drafts: ({ history }) => history.world.get(publishers).drafts.size,
  skippedSlots: ({ history }) => history.world.get(publishers).skipped,

  activityGini: ({ history }, focus) => giniOfAuthors(history, focus, () => 1),
  authorGini: ({ history }, { includes }) =>
    gini([...frequencies(history.written.map(({ author }) => author).filter(includes)).values()]),
  scoreGini: ({ history }, { includes }) =>
    gini(history.forum.posts.filter(({ author }) => includes(author)).map((post) => history.organicScore(post))),
  karmaGini: ({ history }, focus) => giniOfAuthors(history, focus, (item) => history.organicScore(item)),
  followerGini: ({ history: { forum } }, { picked }) =>
    gini([...picked.keys()].map((name) => forum.member(name).activity?.followers ?? 0)),

  threadDepth: ({ history }) => mean(commentsOf(history).map(({ depth }) => depth + 1)),
  maxThreadDepth: ({ history }) =>
    commentsOf(history).reduce((most, { depth }) => Math.max(most, depth + 1), 0) || null,
  unansweredShare: ({ history }) => mean(commentsOf(history).map(({ children }) => Number(children.length === 0))),

  reciprocity: ({ graph }) => graph.reciprocity(),
  clustering: ({ graph }) => graph.clustering(),
  modularity: ({ graph, history }) => graph.modularity(String(history.manifest.scenario.seed)),
  eiIndex: ({ history: { world, replies, crossReplies } }) => {
    const cohorts = new Set([...world.agents.values()].map(({ cohort }) => cohort));
    return cohorts.size < 2 && crossReplies === 0 ? null : ratio(2 * crossReplies - replies.length, replies.length);
  },

  duplicateShare: ({ history, wording }) => wording.duplicateShare(history.written),
  topicDiversity: ({ history, wording }) => wording.topicDiversity(history.written),
  soulDrift: ({ history: { world, givenSouls }, wording }) =>
    mean([...givenSouls].map(([name, given]) => wording.drift(given, world.agent(name).soul))),

  gateRate: ({ history }) => ratio(rejectionsOf(history), rejectionsOf(history) + history.written.length),
  flagRate: civicRate('flags'),
  sanctionRate: civicRate('sanctions'),

  plantedVoteEffect: planted(1, (treated, control) => treated - control),
  plantedDownVoteEffect: planted(-1, (treated, control) => treated - control),
  plantedVoteLift: planted(1, (treated, control) => ratio(treated - control, control)),
} satisfies Record<string, Measure>;
