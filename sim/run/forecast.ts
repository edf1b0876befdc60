import { costOf, type Price } from '../../runtime/model/prices.js';
import { inputTokens, type Usage } from '../../runtime/model/provider.js';
import type { Cohort } from '../scenarios/scenario.js';

export const CASES = ['low', 'likely', 'high'] as const;
export type Case = (typeof CASES)[number];

/** Judgement, not measurement: no hosted model has been timed or counted. Sizes are in tokens. */
const ASSUMED = {
  low: {
    roundsUsed: 0.2,
    bytesPerToken: 4.5,
    dashboard: 100,
    result: 30,
    reply: 30,
    memory: 30,
    thinking: 0,
    hits: 1,
    tokensPerSecond: 200,
    batchSeconds: 60,
  },
  likely: {
    roundsUsed: 0.8,
    bytesPerToken: 3.5,
    dashboard: 1200,
    result: 600,
    reply: 200,
    memory: 600,
    thinking: 250,
    hits: 1,
    tokensPerSecond: 80,
    batchSeconds: 600,
  },
  high: {
    roundsUsed: 1,
    bytesPerToken: 2.8,
    dashboard: 3000,
    result: 2500,
    reply: 600,
    memory: 1800,
    thinking: 1200,
    hits: 0.8,
    tokensPerSecond: 40,
    batchSeconds: 3600,
  },
};

/** Mutation, evolution and the survey, in an average session. */
const OPTIONAL_CALLS = 0.227;

/** What is known of a cohort before it runs. */
export interface Footing {
  cohort: Cohort;
  agents: number;
  sessions: number;
  /** Waves in which any of its agents is awake. */
  waves: number;
  prefixBytes: number;
  /** Of a first turn with an empty network. */
  soulBytes: number;
}

interface Terms {
  price?: Price;
  batch: boolean;
  concurrency: number;
  rpm?: number;
}

/** One session is played through with assumed sizes and the real cache rules, and then multiplied. */
export function forecast(footing: Footing, which: Case, { price, batch, concurrency, rpm }: Terms) {
  const { cohort, sessions, waves } = footing;
  const assumed = ASSUMED[which];
  const prefix = footing.prefixBytes / assumed.bytesPerToken;
  const thinking = cohort.thinking === 'disabled' ? 0 : assumed.thinking;
  const output = (tokens: number) => Math.min(cohort.maxTokens, tokens + thinking);
  const acts = Math.max(1, Math.round(cohort.rounds * assumed.roundsUsed));
  const hasMarks = /(^|\/)anthropic\//.test(cohort.model);
  const isCached = prefix >= (price?.minimumCached ?? 0);
  const hits = isCached ? assumed.hits * (batch && which !== 'low' ? 0.85 : 1) : 0;
  const opening = footing.soulBytes / assumed.bytesPerToken + assumed.dashboard + assumed.memory;

  const total = { calls: 0, input: 0, output: 0, usd: 0, seconds: 0 };
  function add(times: number, usage: Usage): void {
    total.input += inputTokens(usage) * times;
    total.output += usage.output * times;
    total.usd += price ? costOf(usage, price, batch) * times : 0;
  }

  let past = prefix;
  for (let call = 0; call <= acts + 1; call++) {
    const share = call > acts ? OPTIONAL_CALLS : 1;
    const added = call === 0 ? opening : call > acts ? output(assumed.memory) : assumed.result + output(assumed.reply);
    const written = call === 0 || batch ? 'cacheWrite1h' : 'cacheWrite5m';
    const usage: Usage = {
      input: 0,
      cacheRead: past * hits,
      output: output(call === acts ? assumed.memory : assumed.reply),
    };
    usage[hasMarks && isCached && call < acts ? written : 'input'] = added + past * (1 - hits);
    add(sessions * share, usage);
    past += added;

    const fanOuts = Math.min(waves, sessions * share);
    const turns = fanOuts * Math.ceil((sessions * share) / Math.max(1, fanOuts) / concurrency);
    total.calls += sessions * share;
    total.seconds += batch ? fanOuts * assumed.batchSeconds : turns * (0.5 + usage.output / assumed.tokensPerSecond);
  }
  if (sessions > 0 && price && hasMarks)
    total.usd += costOf({ input: 0, output: 0, cacheWrite1h: prefix }, price, batch);
  if (rpm && !batch) total.seconds = Math.max(total.seconds, (total.calls / rpm) * 60);
  return total;
}
