import { costOf, type Price } from '../../runtime/model/prices.js';
import { inputTokens, type Usage } from '../../runtime/model/provider.js';
import type { Cohort } from '../scenarios/scenario.js';

export const CASES = ['low', 'likely', 'high'] as const;
export type Case = (typeof CASES)[number];

/** Judgement, not measurement: no hosted model has been timed or counted. Sizes are in tokens. */
const ASSUMED = {
  low: {
    roundsUsed: 0,
    extraCalls: 0,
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
    // Mutation, evolution and the survey, in an average session.
    extraCalls: 0.227,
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
    extraCalls: 1,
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
  const minimum = price?.minimumCached ?? 0;
  const hitRate = assumed.hits * (batch && which !== 'low' ? 0.85 : 1);
  const opening = footing.soulBytes / assumed.bytesPerToken + assumed.dashboard + assumed.memory;

  // `queueSeconds` is the time for which the cohort would keep its provider's concurrency or rate limit full.
  const total = { calls: 0, input: 0, output: 0, usd: 0, seconds: 0, queueSeconds: 0 };
  function add(times: number, usage: Usage): void {
    total.input += inputTokens(usage) * times;
    total.output += usage.output * times;
    total.usd += price ? costOf(usage, price, batch) * times : 0;
  }

  let past = prefix;
  for (let call = 0; call <= acts + 1; call++) {
    const share = call > acts ? assumed.extraCalls : 1;
    const added = call === 0 ? opening : call > acts ? output(assumed.memory) : assumed.result + output(assumed.reply);
    const written = call === 0 || batch ? 'cacheWrite1h' : 'cacheWrite5m';
    const hits = past >= minimum ? hitRate : 0;
    const isWritten = hasMarks && past + added >= minimum && call < acts;
    const usage: Usage = {
      input: 0,
      cacheRead: past * hits,
      output: output(call === acts ? assumed.memory : assumed.reply),
    };
    usage[isWritten ? written : 'input'] = added + past * (1 - hits);
    add(sessions * share, usage);
    past += added;

    const fanOuts = Math.min(waves, sessions * share);
    const turns = fanOuts * Math.ceil((sessions * share) / Math.max(1, fanOuts) / concurrency);
    total.calls += sessions * share;
    const callSeconds = 0.5 + usage.output / assumed.tokensPerSecond;
    total.seconds += batch ? fanOuts * assumed.batchSeconds : turns * callSeconds;
    if (!batch) total.queueSeconds += sessions * share * Math.max(callSeconds / concurrency, rpm ? 60 / rpm : 0);
  }
  if (sessions > 0 && price && hasMarks && prefix >= minimum)
    total.usd += costOf({ input: 0, output: 0, cacheWrite1h: prefix }, price, batch);
  return total;
}
