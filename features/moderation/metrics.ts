// The counts and rates of flags, sanctions and appeals.
import { countOf, type Metric, type RowOf, ratio, type Streams } from '../../agents/kit/index.js';
import type { ContentStreams } from '../content/index.js';
import { messagesMetrics, type messagesTables } from '../messages/index.js';
import type { moderationTables } from './tables.js';

type CaseStreams = ContentStreams & Streams<typeof messagesTables & typeof moderationTables>;
type StepTest = (step: RowOf<typeof moderationTables.moderation>) => boolean;

const isFlag: StepTest = ({ step }) => step === 'flag';
const isSanction: StepTest = ({ step, outcome }) => step === 'ruling' && outcome !== 'dismiss';

function count(description: string, test: StepTest): Metric<CaseStreams> {
  return { description, value: ({ moderation }) => countOf(moderation, test) };
}

function rate(counted: string, test: StepTest): Metric<CaseStreams> {
  return {
    description: `\`${counted}\` over the number of posts, comments and private messages`,
    value(tables) {
      const items = countOf(tables.posts) + countOf(tables.comments) + messagesMetrics.messages.value(tables);
      return ratio(countOf(tables.moderation, test), items);
    },
  };
}

export const moderationMetrics = {
  flags: count('Flags and reports', isFlag),
  sanctions: count('Rulings that warn, remove or suspend', isSanction),
  suspensions: count('Rulings that suspend', ({ outcome }) => outcome === 'suspend'),
  appeals: count('Appeals that were filed', ({ step }) => step === 'appeal'),
  appealsWon: count('Appeals that overturned their ruling', ({ outcome }) => outcome === 'overturned'),
  flagRate: rate('flags', isFlag),
  sanctionRate: rate('sanctions', isSanction),
};
