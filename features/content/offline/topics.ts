// How the offline model finds something to say on a topic, for kinds whose machine has chosen what to write.
import { keywordsOf, type Random, type Views } from '../../../agents/kit/index.js';
import { DISPUTES, pointsOf } from './disputes.js';
import { fill } from './prose.js';
import { sideOf } from './reading.js';

/** How often a first attempt is lazy, so that the gates have something to refuse. */
export const LAZY = 0.15;

/** One of its own topics: one that the text touches, if there is one. */
export function subjectOf({ persona }: Views, text: string): string {
  const words = keywordsOf(text.replace(/@\S+/g, '').slice(0, 400));
  const own = persona.topics.find((topic) => [...keywordsOf(topic)].some((word) => words.has(word)));
  return own ?? persona.topics[words.size % persona.topics.length] ?? '';
}

/** Its side of a dispute, put to a topic. */
export function viewOn(views: Views, topic: string, random: Random): { opening: string; point: string; ask: string } {
  const side = sideOf(views, random.pick(DISPUTES));
  const [opening = '', point = '', ask = ''] = [side.openings, pointsOf(side).map(({ text }) => text), side.asks].map(
    (lines) => fill(random.pick(lines), topic),
  );
  return { opening, point, ask };
}
