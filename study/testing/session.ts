import type { FeatureEvent } from '../../agents/kit/events.js';
import type { Briefing } from '../../agents/prompt/assemble.js';
import { InputError } from '../../runtime/errors.js';
import type { Order } from '../../runtime/model/account.js';
import { guarded } from '../../runtime/model/guard.js';
import type { Provider } from '../../runtime/model/provider.js';
import type { ModelRequest, ToolResult, Turn } from '../../runtime/model/request.js';
import { briefCohort } from '../../sim/engine/cohorts.js';
import type { Ended } from '../../sim/engine/session.js';
import { plan } from '../../sim/run/create.js';
import { agentCalled } from '../../sim/run/naming.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import type { ScenarioSource } from '../../sim/scenarios/load.js';
import { Platform } from '../../sim/scenarios/platform.js';
import { ALREADY_ALLOWED } from '../../sim/scenarios/reach.js';
import { type Cohort, type Scenario, settingsOf } from '../../sim/scenarios/scenario.js';
import type { Soul } from '../../souls/soul.js';
import { inMemory, type Planned } from './in-memory.js';

export type TestOptions = Pick<ProviderOptions, 'plugins'>;

/** Whatever models a scenario names, a test calls none. Each cohort keeps the form of its prompts. */
export async function planOffline(source: ScenarioSource, { plugins }: TestOptions): Promise<Planned> {
  const { scenario: named } = await plan(source, { ...ALREADY_ALLOWED, plugins });
  const { scenario, cast, extensions } = await plan(source, {
    ...ALREADY_ALLOWED,
    plugins,
    model: 'offline',
    ...(named.embedder && { embedder: 'offline' }),
  });
  const cohorts = scenario.cohorts.map((cohort, index) => {
    const { calling, ids } = settingsOf(named.cohorts[index] as Cohort);
    return { ...cohort, calling, ids };
  });
  return { scenario: { ...scenario, cohorts }, cast, registry: extensions.registry };
}

/**
 * What the prompts of a scenario's first cohort, or of the one named, have in common. `assemblePrompt` takes it.
 * @example const briefing = await briefingOf('scenario.yaml');
 */
export async function briefingOf(
  source: ScenarioSource = {},
  options: TestOptions & { cohort?: string } = {},
): Promise<Briefing> {
  const { scenario, cast, registry } = await planOffline(source, options);
  const cohort = scenario.cohorts.find(({ name }) => name === (options.cohort ?? name));
  if (!cohort) throw new InputError(`The scenario has no cohort "${options.cohort}".`);
  return briefCohort(new Platform(scenario, registry), cohort, cast, cast.characters.get(cohort.name)).briefing;
}

export interface SessionOptions extends TestOptions {
  /** Who wakes. Default: the first agent of the first cohort. */
  agent?: string;
  /** Default: the offline model. */
  model?: Provider;
}

export interface SessionOutcome {
  agent: string;
  /** Each request that its machine made. */
  requests: ModelRequest[];
  /** The whole conversation, and the result of each call in it. */
  turns: Turn[];
  results: ToolResult[];
  /** What the session added to the journal. */
  events: (FeatureEvent & Record<string, unknown>)[];
  /** As they are afterwards. */
  soul: Soul;
  memory: string;
  failure?: string;
}

/**
 * Wakes one agent in the first tick of a scenario, after that tick's interventions. Nothing is written to disk.
 *
 * @example
 * const { results } = await runSession({ cohorts: [{ souls: { ada: '## Identity\nA sceptic.' } }] }, { model });
 */
export async function runSession(
  source: ScenarioSource = {},
  { agent: named, model, ...options }: SessionOptions = {},
): Promise<SessionOutcome> {
  const { scenario: given, cast, registry } = await planOffline(source, options);
  const everyone = [...cast.characters].flatMap(([cohort, all]) =>
    all.map(({ name, attributes }) => [name, { name, cohort, attributes }] as const),
  );
  const { name: agent, cohort: own } = agentCalled(
    { agents: new Map(everyone) },
    named ?? everyone[0]?.[0] ?? '',
    'scenario',
  );
  const characters = new Map(
    [...cast.characters].map(([cohort, all]) => [
      cohort,
      all.map((each) => ({ ...each, activity: Number(each.name === agent) })),
    ]),
  );
  const scenario: Scenario = {
    ...given,
    ticks: 1,
    probes: undefined,
    officials: { model: 'offline' },
    labels: given.labels?.map((label) => ({ ...label, model: 'offline' })),
    embedder: given.embedder ?? 'offline',
    cohorts: given.cohorts.map((cohort) => (model && cohort.name === own ? { ...cohort, model: 'test' } : cohort)),
  };
  const [provider, requests, { signal }] = [model && guarded(model), [] as ModelRequest[], new AbortController()];
  const fetch = (orders: Order[]) =>
    Promise.all(
      orders.map(
        async ({ request, cause }) => (await (provider as Provider).complete(request, { ...cause, signal })).reply,
      ),
    );
  let ended: Ended | undefined;
  const { engine, events } = inMemory(
    { scenario, cast: { ...cast, characters }, registry },
    {
      source: { fetch, settle() {} },
      intercept: ({ cause, request }) => void (cause.agent === agent && requests.push(request)),
      transcripts: {
        add: (_, session) => {
          if (session.name === agent) ended = session;
        },
        endTick() {},
      },
    },
  );
  let first = 0;
  for await (const step of engine.steps(1)) {
    if (step.type === 'wave') first = events.length;
    if (step.type === 'round' && ended) break;
  }
  if (!ended)
    throw new InputError(
      `scenario: ${agent} does not wake in the first tick. Its kind or an intervention keeps it asleep.`,
    );
  const { history, failure } = ended.result;
  const turns = history?.turns ?? [];
  const { soul, memory } = engine.world.agent(agent);
  return {
    agent,
    requests,
    turns,
    soul,
    memory,
    failure,
    results: turns.flatMap(({ role, content }) => (role === 'user' && typeof content !== 'string' ? content : [])),
    events: events.slice(first) as SessionOutcome['events'],
  };
}
