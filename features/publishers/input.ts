import { type Context, Random, type SessionInput, type WakingAgent } from '../../agents/kit/index.js';
import { content, ifScoresShow } from '../content/index.js';
import { homeOf } from '../forum/index.js';
import type { PublisherConfig } from './config.js';
import { evidenceFor, newsFor } from './requests.js';
import { PUBLISHERS } from './state.js';
import { chooseTopic, type Performance, type Topic } from './topics.js';
import type { PublisherInput } from './work.js';

export const latestDrafts = (c: Context, agent: string) => c.get(PUBLISHERS).recordOf(agent).drafts.slice(-200);

function performanceOf(c: Context, agent: string): Performance[] {
  const totals = new Map<string, { posts: number; sum: number }>();
  const reader = c.reader(agent);
  for (const { id, topic } of latestDrafts(c, agent)) {
    const post = c.get(content).items.get(id);
    if (post?.kind !== 'post') continue;
    const earned =
      post.comments +
      (post.reposters?.size ?? 0) +
      (post.reactions?.size ?? 0) +
      (ifScoresShow(reader, post.up - post.down) ?? 0);
    const { posts = 0, sum = 0 } = totals.get(topic) ?? {};
    totals.set(topic, { posts: posts + 1, sum: sum + earned });
  }
  return [...totals].map(([topic, { posts, sum }]) => ({ topic, posts, engagement: sum / posts }));
}

/** What a session starts from: a slot for each duty, with its topic and material. */
export function inputOf(
  c: Context,
  { name, soul, cohort, tools, duties }: WakingAgent,
  config: PublisherConfig,
): Omit<PublisherInput, keyof SessionInput> {
  const {
    strategy = 'weighted',
    community = homeOf(c, name),
    maxRegen = 2,
    requireApproval = true,
    credits,
    tariff,
  } = config;
  const own = soul.interests.topics.length > 0 ? soul.interests.topics : ['our work'];
  const topics: Topic[] = config.topics ?? own.map((topic) => ({ name: topic, news: true }));
  const past = c.get(PUBLISHERS).recordOf(name);
  const record = performanceOf(c, name);
  const slots = duties.map((duty, index) => {
    const turn = past.slots + index;
    const random = new Random(c.seed, 'slot', name, turn);
    const topic = duty.topic
      ? (topics.find((each) => each.name === duty.topic) ?? { name: duty.topic })
      : chooseTopic(topics, strategy, turn, record, random);
    return {
      topic,
      news: newsFor(topic, c.articles, random),
      evidence: evidenceFor(topic, soul, c.atoms(cohort), random),
    };
  });
  return {
    community,
    requireApproval,
    maxRegen,
    record,
    slots: tools.includes('create_post') ? slots : [],
    mayReply: tools.includes('create_comment'),
    credits: credits === undefined ? undefined : credits - past.spent,
    tariff: { draft: 1, reply: 1, search: 2, reflect: 0, ...tariff },
    recent: [...c.recent(name)],
  };
}
