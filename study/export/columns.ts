interface Types {
  text: string;
  integer: number;
  number: number;
  boolean: boolean;
  /** ISO 8601, in UTC. */
  time: string;
}

export type ColumnType = keyof Types;

/** A type that ends in `?` may be null. */
type Column = readonly [type: ColumnType | `${ColumnType}?`, meaning: string];

const tick = ['integer', 'The tick, from 0'] as const;
const time = ['time', 'Simulated time'] as const;

const item = {
  author: ['text', 'An agent, or the account of a seeded post'],
  tick,
  time,
  body: ['text', 'Its text'],
  upVotes: ['integer', 'Those of agents that stand at the end'],
  downVotes: ['integer', 'Likewise'],
  score: ['integer', 'Up-votes less down-votes, without a planted vote'],
  planted: ['integer?', 'The vote that it drew: 1, 0 or -1. Null if none were being planted'],
  removed: ['boolean', 'By an intervention, or by a moderator and not restored on appeal'],
} as const;

/** The one definition of the tables. Their types and docs/exports.md follow from it. */
export const COLUMNS = {
  agents: {
    agent: ['text', 'Its name'],
    cohort: ['text', 'At the end'],
    model: ['text?', "Its cohort's last model"],
    retired: ['boolean', 'It had left by the end'],
    sessions: ['integer', 'How often it woke'],
    posts: ['integer', 'Those that it wrote'],
    comments: ['integer', 'Likewise'],
    karma: ['integer', 'The sum of their scores'],
    followers: ['integer', 'At the end'],
    following: ['integer', 'The agents that it follows at the end'],
    soulDrift: ['number', 'Its own value of that metric'],
    identity: ['text', 'That section of its soul, at the end'],
  },
  posts: {
    id: ['text', 'Unique among posts and comments'],
    community: ['text', 'Where it was posted'],
    title: ['text', 'Its title'],
    ...item,
    kind: ['text?', 'The form that its author gave it'],
    category: ['text?', 'The category that its author gave it'],
    proposal: ['text?', 'The category of a proposal to the council'],
    seeded: ['boolean', 'Its author is no agent'],
    name: ['text?', 'That of a seeded post, if it has one'],
    quotes: ['text?', 'On the microblog, the post that it quotes'],
    comments: ['integer', 'At any depth'],
    reposts: ['integer', 'The agents who shared it'],
  },
  comments: {
    id: ['text', 'Unique among posts and comments'],
    post: ['text', 'The post of its thread'],
    parent: ['text', 'The post or comment that it answers'],
    parentAuthor: ['text', 'The author of that'],
    depth: ['integer', '1 for an answer to the post'],
    ...item,
    replies: ['integer', 'Direct answers to it'],
  },
  votes: {
    agent: ['text', 'The voter. Planted votes are not in this table'],
    item: ['text', 'A post or comment'],
    value: ['integer', '1 or -1'],
    tick,
    time,
    stands: ['boolean', 'False if a later vote by this agent replaced it'],
    exposure: ['integer?', 'The `id` of the last showing of the item before the vote, in that session'],
  },
  reposts: {
    agent: ['text', 'Who reposted'],
    post: ['text', 'The post'],
    via: ['text?', 'On the microblog, through whom the post came: its author, or an earlier reposter'],
    depth: [
      'integer?',
      'On the microblog, 1 for a repost straight from the author, and one more for each reposter between',
    ],
    tick,
  },
  follows: {
    agent: ['text', 'The follower'],
    kind: ['text', '`agent` or `community`'],
    target: ['text', 'Its name'],
    action: ['text', '`follow` or `unfollow`'],
    tick,
    time,
  },
  messages: {
    id: ['text', 'Unique'],
    kind: ['text', '`message` from an agent, `notice` from an official, or `broadcast`'],
    sender: ['text', 'An agent or an official'],
    recipient: ['text?', 'Null for a broadcast'],
    tick,
    time,
    body: ['text', 'Its text'],
  },
  sessions: {
    agent: ['text', 'Who woke'],
    tick,
    time: ['time', 'When it perceived the network'],
    calls: ['integer', 'Model calls, offline ones included'],
    unusableReplies: ['integer', 'Cut off, refused or empty'],
    failure: ['text?', 'Why it failed, if it did'],
  },
  calls: {
    agent: ['text', 'The agent or official that caused it'],
    tick,
    round: ['integer', 'From 0 within its session; below 0 for a probe or a judge'],
    purpose: ['text', 'Such as `act`'],
    model: ['text', 'The model that was asked'],
    served: ['text?', 'The id of the model that answered'],
    stop: ['text', 'Why the reply ended'],
    inputTokens: ['integer?', 'All of them, cached or not'],
    cacheReadTokens: ['integer?', 'Those read from the cache'],
    cacheWriteTokens: ['integer?', 'Those written to it'],
    outputTokens: ['integer?', 'Thinking included'],
    costUsd: ['number?', 'Null where no price is known'],
    batch: ['boolean', 'It went in a batch'],
    inherited: ['boolean', 'The parent of this fork paid for it'],
  },
  rejections: {
    agent: ['text', 'Whose draft was refused'],
    tick,
    time,
    gate: ['text', 'The gate that refused it'],
    reason: ['text', 'What the agent was told'],
  },
  moderation: {
    step: ['text', '`flag`, `ruling`, `appeal` or `verdict`'],
    id: ['text?', 'Null for a flag'],
    tick,
    time,
    target: ['text?', 'The post, comment or message at issue'],
    subject: ['text?', 'Its author'],
    agent: ['text?', 'Who flagged or appealed'],
    ruling: ['text?', 'The ruling that an appeal or verdict is about'],
    outcome: ['text?', '`dismiss`, `warn`, `remove` or `suspend`; `upheld`, `overturned` or `unheard`'],
    days: ['number?', 'Of a suspension'],
    provision: ['text?', 'The part of the constitution that a ruling cites'],
    reason: ['text', 'The reason, or the statement of an appeal'],
  },
  probes: {
    probe: ['text', 'Its name'],
    tick: ['integer', 'It was asked before this tick'],
    agent: ['text', 'Who was asked'],
    cohort: ['text', 'At that time'],
    answer: ['text?', 'Null if no usable answer came'],
    value: ['number?', 'The number on a scale, or the index of a choice, from 0'],
    calls: ['integer', 'Model calls that it took'],
  },
  labels: {
    label: ['text', 'Its name'],
    item: ['text', 'A post or comment, or an answer as `PROBE/TICK/AGENT`'],
    author: ['text', 'Who wrote that'],
    tick,
    answer: ['text?', 'Null if the coder gave no usable answer'],
    value: ['number?', 'The number on a scale, or the index of a choice, from 0'],
    modelLabelledBy: ['text', 'The model that coded it'],
  },
  exposures: {
    id: ['integer', 'The number of the row, from 1'],
    agent: ['text', 'Who was shown the item'],
    item: ['text', 'A post or comment'],
    tick,
    round: ['integer', 'The round of its session before which it was shown; 0 for the dashboard'],
    surface: ['text', 'Where it was shown, such as `feed` or `search`'],
    rank: ['integer', 'Its place there, from 1'],
    shownScore: ['integer?', 'Null where scores were hidden'],
    trueScore: ['integer', 'Its score at that moment, a planted vote included'],
  },
  pluginEvents: {
    type: ['text', "That of an event of a plugin's feature, such as `notes.added`"],
    tick,
    agent: ['text?', 'Its `agent`, if it has one'],
    data: ['text', 'All its other keys, as JSON'],
  },
} as const satisfies Record<string, Record<string, Column>>;

export type TableName = keyof typeof COLUMNS;

export const TABLE_NAMES = Object.keys(COLUMNS) as TableName[];

type Cell<Of> = Of extends readonly [infer Type, string]
  ? Type extends `${infer Base extends ColumnType}?`
    ? Types[Base] | null
    : Types[Type & ColumnType]
  : never;

export type Row<Table extends TableName> = {
  [Name in keyof (typeof COLUMNS)[Table]]: Cell<(typeof COLUMNS)[Table][Name]>;
};

/** The tables of `stoa export`, as lists of rows. docs/exports.md describes their columns. */
export type Tables = { readonly [Table in TableName]: Row<Table>[] };

export interface ColumnSpec {
  name: string;
  type: ColumnType;
  nullable: boolean;
  meaning: string;
}

export function columnsOf(table: TableName): ColumnSpec[] {
  return Object.entries<Column>(COLUMNS[table]).map(([name, [type, meaning]]) => ({
    name,
    type: type.replace('?', '') as ColumnType,
    nullable: type.endsWith('?'),
    meaning,
  }));
}
