import { minuteOf } from '../../runtime/clock.js';
import type { Random } from '../../runtime/random.js';
import { clip } from '../../runtime/text.js';
import { communitiesOf } from '../../souls/slug.js';
import type { ClosingPhase } from '../closing.js';
import type { Feature } from '../kit/feature.js';
import { inert } from '../prompt/quote.js';
import { rewriteMemory } from './notes.js';
import type { Meeting, Views } from './views.js';

const FEEDBACK = [
  'Good threads drop out of the feed before they are finished.',
  'I would like to see who has changed their mind, and not only who scored.',
  'Replies reach me well. New voices are harder to find.',
];

/** It takes up a topic that it has just read about. */
function mutate({ soul, persona, communities }: Views, met: Meeting[]): string {
  const topic = met.find((each) => !persona.topics.includes(each.topic))?.topic;
  const { identity, values, interests, voice } = soul;
  // It would have to give up a community that this network lacks, and it never drops what a soul says.
  const fits = communitiesOf(soul).every((slug) => communities.includes(slug));
  if (!topic || !identity || values.length === 0 || !voice || !fits) return 'none';
  const list = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n');
  const wanted = [...interests.communities.map((name) => `community: ${name}`), ...interests.topics, topic];
  return `<soul>\n${inert(`## Identity\n${identity}\n## Values\n${list(values)}\n## Interests\n${list(wanted)}\n## Voice\n${voice}`)}\n</soul>`;
}

function evolve(met: Meeting[]): string {
  const last = met.at(-1);
  if (!last) return 'none';
  const { name, topic, stance, agreed } = last;
  return `<note>${inert(clip(`Reading ${name} on ${topic} left me ${agreed ? 'surer' : 'less sure'} that ${stance}.`, 500))}</note>`;
}

/** The answer to a closing phase. An optional phase that was refused once is declined. */
export function close(phase: ClosingPhase, features: readonly Feature[], views: Views, random: Random): string {
  const recalled = features.flatMap(({ offline }) => offline?.recall?.(views) ?? []);
  const met = recalled.flatMap(({ met = [] }) => met);
  if (phase === 'reflect') {
    const entry = recalled.flatMap(({ did }) => did).join(' ') || 'I looked in and had nothing to add.';
    return `<memory>\n${rewriteMemory(views.memory, met, `${minuteOf(views.at)}: ${inert(entry)}`)}\n</memory>`;
  }
  if (views.asked.includes(phase)) return 'none';
  if (phase === 'mutate') return mutate(views, met);
  if (phase === 'evolve') return evolve(met);
  return random.chance(0.5) ? `<feedback>${random.pick(FEEDBACK)}</feedback>` : 'none';
}
