import { z } from 'zod';
import { GATE_NAMES } from '../../agents/gates/list.js';
import { KIND_NAMES, KINDS } from '../../agents/kinds.js';
import { DIALS } from '../../agents/offline/dials.js';
import { EFFORTS } from '../../runtime/model/request.js';
import { OPERATION_NAMES } from '../../runtime/protocol/operations.js';
import { didYouMean } from '../../runtime/text.js';
import { slugOf } from '../../souls/slug.js';
import { FEED_NAMES } from '../network/feeds.js';
import { chance, oneOf, path } from './fields.js';
import { publisherFields, regularFields } from './kind-fields.js';
import { startTime } from './start.js';
import { intervention, probe } from './study-fields.js';

export const MOST_AGENTS = 5_000_000;
export const MOST_TICKS = 1_000_000;

const prose = z.string().trim().max(20_000);

const guidelines = z
  .union(
    [z.literal(false), z.array(prose.min(1)).max(100), z.record(z.string(), z.union([prose.min(1), z.literal(false)]))],
    {
      error: 'must be false, a list of texts, or a text or false under each name',
    },
  )
  .superRefine((changes, context) => {
    const names = [...new Set(Object.values(KINDS).flatMap(({ guidelines }) => Object.keys(guidelines)))];
    for (const [name, text] of Object.entries(changes)) {
      if (text !== false || names.includes(name)) continue;
      const message = `names no guideline that could be dropped.${didYouMean(name, names) || ` There are: ${names.join(', ')}`}`;
      context.addIssue({ code: 'custom', path: [name], message });
    }
  });

export const cohortFields = z.strictObject({
  name: z.string().trim().min(1).max(64).describe('Default: residents, then cohort-2 and so on'),
  kind: oneOf(KIND_NAMES),
  souls: path.describe(
    'A folder of souls, one soul, or a file of profiles. With neither this nor generate, the bundled cast',
  ),
  generate: z.int().min(1).max(MOST_AGENTS).describe('How many souls to generate from the seed'),
  model: z
    .string()
    .trim()
    .min(1)
    .describe('offline, local, local/NAME, anthropic/ID, openai/ID, openrouter/ID, or that of a plugin'),
  activity: z
    .union([chance, z.array(chance).length(24)], {
      error: 'must be a chance from 0 to 1, or a list of 24, one for each hour',
    })
    .describe('The chance of waking in a tick; or 24 of them, by hour of the day in UTC'),
  rounds: z.int().min(1).max(50).describe('Replies with tool calls in one session'),
  maxTokens: z.int().min(1).max(128_000).describe('The longest reply, thinking included'),
  thinking: oneOf(['adaptive', 'disabled']),
  effort: oneOf(EFFORTS),
  temperature: z.number().min(0).max(2).describe("Default: the provider's own; 0.7 for local"),
  calling: oneOf(['tools', 'json']).describe('json: a schema constrains each reply. Default: tools; json for local'),
  ids: oneOf(['long', 'short']).describe('short: ids are numbered in each session. Default: long; short for local'),
  closing: z
    .union(
      [z.literal(false), z.strictObject({ reflect: chance, mutate: chance, evolve: chance, survey: chance }).partial()],
      {
        error: 'must be false, or a chance from 0 to 1 under any of reflect, mutate, evolve and survey',
      },
    )
    .describe('The chance of each closing call; false for none. Default: 1, 0.03, 0.1 and 0.1'),
  tools: z.array(oneOf(OPERATION_NAMES)).min(1),
  gates: z.array(oneOf(GATE_NAMES)),
  role: z.union([prose, z.literal(false)]).describe('Replaces the text that tells an agent what it is; false drops it'),
  guidelines: guidelines.describe('Replaces, drops or adds guidelines by name; a list replaces all; false drops all'),
  nearDuplicate: chance.describe('The similarity over which the near-duplicate gate refuses. Default: 0.6'),
  regular: regularFields.partial(),
  publisher: publisherFields.partial(),
  atoms: path.describe("A file of mined atoms, as a publisher's material"),
  offline: DIALS.partial().describe('The dials of the offline model'),
});

const cohort = cohortFields.partial().refine(({ souls, generate }) => !(souls && generate), {
  path: ['generate'],
  message: 'cannot stand beside "souls". Keep one of them, or make two cohorts',
});

const steward = oneOf(['majority', 'yes', 'no', 'veto']);

export const scenarioFields = z.strictObject({
  $schema: z.string(),
  seed: z.union([z.int(), z.string().min(1).max(200)], { error: 'must be a whole number or a short text' }),
  ticks: z.int().min(0).max(MOST_TICKS),
  tickMinutes: z.int().min(1).max(10_080).describe('Simulated minutes in a tick'),
  start: startTime.describe('The simulated time of the first tick; UTC unless it says otherwise'),
  waves: z.int().min(1).max(1000).describe('Agents in one wave of a tick all perceive the same network'),
  constitution: path.describe('A Markdown file. Default: the bundled one'),
  requiredParts: z
    .array(z.string().trim().min(1))
    .min(1)
    .max(100)
    .describe('The headings of a charter of another shape'),
  communities: z
    .array(z.string().transform(slugOf).pipe(z.string().min(1, 'needs a letter or a digit')))
    .min(1)
    .max(500)
    .describe('Default: general, governance, news, and those that several souls name'),
  articles: path.describe('An RSS, Atom, JSON or CSV file for regulars and publishers. Default: the bundled set'),
  feed: oneOf(FEED_NAMES),
  hideScores: z.boolean(),
  budgetUsd: z.number().min(0).describe('The run pauses before it could spend more'),
  messages: oneOf(['friends', 'open']).describe('Who may send an agent a private message. Default: its friends'),
  officials: cohortFields
    .pick({ model: true, maxTokens: true, thinking: true, effort: true, temperature: true, calling: true, ids: true })
    .partial()
    .describe("The model of moderators and the council. Default: the first cohort's"),
  council: z
    .strictObject({
      everyHours: z.int().min(1).describe('Simulated hours between its meetings. Default: 24'),
      steward: z
        .union([steward, z.strictObject({ routine: steward, policy: steward, constitutional: steward }).partial()], {
          error: 'must be majority, yes, no or veto, or one of those for each category',
        })
        .describe('How the Steward votes. Default: with the majority of the seats'),
    })
    .partial(),
  cohorts: z.array(cohort).min(1).max(100),
  interventions: z.array(intervention).max(1000),
  probes: z.array(probe).max(100),
});

/** Every key is optional, so the same schema checks a scenario and the changes of a fork. */
export const scenarioSchema = scenarioFields.partial();

/** A scenario as a user writes it. */
export type ScenarioInput = z.input<typeof scenarioSchema>;
export type PartialScenario = z.output<typeof scenarioSchema>;
export type PartialCohort = z.output<typeof cohort>;
