import { oneOf, slugOf, z } from '../../agents/kit/index.js';
import { isSchedule } from './schedule.js';
import { STRATEGIES } from './topics.js';

const name = z.string().trim().min(1).max(100);
const credits = z.number().min(0);

const topic = z.strictObject({
  name,
  weight: z.number().min(0).optional(),
  news: z
    .union([z.boolean(), oneOf(['articles', 'search'])], { error: 'must be true, false, articles or search' })
    .optional(),
  keywords: z.array(name).max(20).optional(),
});

export const publisherConfig = z
  .strictObject({
    schedule: z
      .union([
        z.string().refine(isSchedule, 'must be a cron expression of five fields, such as "0 */4 * * *"'),
        z.literal(false),
      ])
      .describe(
        'When it drafts: cron in simulated UTC, or false. At most 10 slots fall in a tick. Default: every four hours',
      ),
    topics: z
      .array(z.preprocess((given) => (typeof given === 'string' ? { name: given } : given), topic))
      .min(1)
      .max(100)
      .describe("Each is a name or a map. Default: its soul's, with news"),
    strategy: oneOf(STRATEGIES).describe('How it picks a topic. Default: weighted'),
    community: z.string().transform(slugOf).describe("Where it posts. Default: its soul's first"),
    requireApproval: z.boolean().describe('Whether a draft waits for a person. Default: true'),
    maxRegen: z.int().min(0).max(10).describe('Further attempts at a draft that was rejected. Default: 2'),
    credits: credits.describe('What each account may spend, in simulated credits. Default: no limit'),
    tariff: z
      .strictObject({ draft: credits, reply: credits, search: credits, reflect: credits })
      .partial()
      .describe('Credits for one call. Default: draft 1, reply 1, search 2, reflect 0'),
  })
  .partial();

export type PublisherConfig = z.output<typeof publisherConfig>;
