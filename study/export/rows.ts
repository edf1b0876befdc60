import type { ContentItem } from '../../features/content/index.js';
import { messages as messaging } from '../../features/messages/index.js';
import { inputTokens } from '../../runtime/model/provider.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import type { History } from '../analysis/history.js';
import { offRecordOf, tapedCalls } from '../analysis/unchained.js';
import { Wording } from '../analysis/wording.js';
import { labelRows } from '../labels/labelled.js';
import { exposureRows, voteRows } from './attention.js';
import { attributeColumns, cellOf } from './attributes.js';
import type { Row, TableName } from './columns.js';
import { eventsOf, pluginEvents, type When } from './events.js';

function itemCells(history: History, item: ContentItem, when: When) {
  const planted = history.forum.planted.get(item.id) ?? null;
  return {
    author: item.author,
    ...when,
    body: item.body,
    upVotes: item.up - Number(planted === 1),
    downVotes: item.down - Number(planted === -1),
    score: history.organicScore(item),
    planted,
    removed: history.isRemoved(item.id),
  };
}

function* agents(history: History): Generator<Row<'agents'>> {
  const { world, manifest, written, givenSouls } = history;
  const cohorts = revisionsOf(manifest).flatMap(({ scenario }) => scenario.cohorts);
  const models = new Map(cohorts.map(({ name, model }) => [name, model]));
  const totals = new Map<string, { posts: number; comments: number; karma: number }>();
  const totalOf = (agent: string) => totals.get(agent) ?? { posts: 0, comments: 0, karma: 0 };
  for (const item of written) {
    const total = totalOf(item.author);
    total[`${item.kind}s`]++;
    total.karma += history.organicScore(item);
    totals.set(item.author, total);
  }
  const [wording, columns] = [new Wording(), attributeColumns(world.agents.values())];
  for (const { name, cohort, inactive: retired = false, sessions, soul, attributes } of world.agents.values()) {
    const { activity } = history.forum.member(name);
    yield {
      agent: name,
      cohort,
      model: models.get(cohort) ?? null,
      retired,
      sessions,
      ...totalOf(name),
      followers: activity?.followers ?? 0,
      following: activity?.follows.size ?? 0,
      soulDrift: wording.drift(givenSouls.get(name) ?? soul, soul),
      identity: soul.identity,
      ...Object.fromEntries(columns.map(({ name: column, key, type }) => [column, cellOf(attributes, key, type)])),
    };
  }
}

function* posts(history: History): Generator<Row<'posts'>> {
  const { agents } = history.world;
  for (const [{ id, kind = null, category = null, name = null, quotes = null }, when] of eventsOf(history, 'post')) {
    const post = history.forum.items.get(id);
    if (post?.kind !== 'post') continue;
    const { community, title, proposal = null, comments } = post;
    yield {
      id,
      community,
      title,
      ...itemCells(history, post, when),
      kind,
      category,
      proposal,
      seeded: !agents.has(post.author) || name !== null,
      name,
      quotes,
      comments,
      reposts: post.reposters?.size ?? 0,
    };
  }
}

function* comments(history: History): Generator<Row<'comments'>> {
  for (const [{ id }, when] of eventsOf(history, 'comment')) {
    const comment = history.forum.items.get(id);
    if (comment?.kind !== 'comment') continue;
    const { post, parent, depth, children } = comment;
    yield {
      id,
      post: post.id,
      parent: parent.id,
      parentAuthor: parent.author,
      depth: depth + 1,
      ...itemCells(history, comment, when),
      replies: children.length,
    };
  }
}

function* reposts(history: History): Generator<Row<'reposts'>> {
  for (const [{ agent, target: post, via = null, depth = null }, { tick }] of eventsOf(history, 'repost'))
    yield { agent, post, via, depth, tick };
}

function* follows(history: History): Generator<Row<'follows'>> {
  for (const [{ agent, kind, target, undo }, when] of eventsOf(history, 'follow'))
    yield { agent, kind, target, action: undo ? 'unfollow' : 'follow', ...when };
}

function* messages(history: History): Generator<Row<'messages'>> {
  for (const [event, when] of eventsOf(history, 'message', 'notice')) {
    const { id, to: recipient = null, body } = event;
    const sender = event.type === 'message' ? event.agent : event.from;
    yield { id, kind: recipient === null ? 'broadcast' : event.type, sender, recipient, ...when, body };
  }
}

function* sessions(history: History): Generator<Row<'sessions'>> {
  for (const [{ agent, calls, unusable = 0, failure = null }, when] of eventsOf(history, 'session'))
    yield { agent, ...when, calls, unusableReplies: unusable, failure };
}

function* calls({ layout, world, manifest }: History): Generator<Row<'calls'>> {
  for (const entry of tapedCalls(layout, manifest.heads?.tape)) {
    const { agent, tick, round, purpose, model, served = null, usage } = entry;
    if (tick >= world.totals.ticks) continue;
    yield {
      agent,
      tick,
      round,
      purpose,
      model,
      served,
      stop: entry.reply.stop,
      inputTokens: usage ? inputTokens(usage) : null,
      cacheReadTokens: usage ? (usage.cacheRead ?? 0) : null,
      cacheWriteTokens: usage ? (usage.cacheWrite5m ?? 0) + (usage.cacheWrite1h ?? 0) : null,
      outputTokens: usage?.output ?? null,
      costUsd: entry.usd,
      batch: entry.batch,
      inherited: entry.inherited,
    };
  }
}

function* rejections(history: History): Generator<Row<'rejections'>> {
  for (const [{ agent, gate, reason }, when] of eventsOf(history, 'rejected')) yield { agent, ...when, gate, reason };
}

function* moderation(history: History): Generator<Row<'moderation'>> {
  const { items } = history.forum;
  const letters = history.world.get(messaging).messages;
  const targets = new Map<string, string>();
  for (const [event, when] of eventsOf(history, 'flag', 'ruling', 'appeal', 'verdict')) {
    const ruling = event.type === 'ruling' ? event : undefined;
    if (ruling) targets.set(ruling.id, ruling.target);
    const target = ('target' in event ? event.target : targets.get(event.ruling)) ?? null;
    yield {
      step: event.type,
      id: 'id' in event ? event.id : null,
      ...when,
      target,
      subject: items.get(target ?? '')?.author ?? letters.get(target ?? '')?.agent ?? null,
      agent: 'agent' in event ? event.agent : null,
      ruling: 'ruling' in event ? event.ruling : null,
      outcome: 'outcome' in event ? event.outcome : (ruling?.action ?? null),
      days: ruling?.days ?? null,
      provision: ruling?.provision ?? null,
      reason: event.type === 'appeal' ? event.statement : event.reason,
    };
  }
}

function* probes({ layout, world }: History): Generator<Row<'probes'>> {
  for (let tick = 0; tick <= world.totals.ticks; tick++) yield* offRecordOf(layout, tick).answers;
}

/** The rows of each table, as far as the history has been read. */
export const ROWS: { [Table in TableName]: (history: History) => Iterable<Row<Table>> } = {
  agents,
  posts,
  comments,
  votes: voteRows,
  reposts,
  follows,
  messages,
  sessions,
  calls,
  rejections,
  moderation,
  probes,
  labels: labelRows,
  exposures: exposureRows,
  pluginEvents,
};
