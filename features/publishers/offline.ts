import type { Random, Views } from '../../agents/kit/index.js';
import { LAZY, subjectOf, viewOn } from '../content/index.js';
import type { taskOf } from './work.js';

/** The text that a publisher's machine asks for. */
export function write(_: string, views: Views, random: Random): string | undefined {
  const { slot, reply, lastPost, isRetry } = views.task as ReturnType<typeof taskOf>;
  const isLazy = random.chance(isRetry ? LAZY / 2 : LAZY);
  if (!slot)
    return reply && `That is a fair test, ${reply.author}. ${viewOn(views, subjectOf(views, reply.body), random).ask}`;
  const topic = slot.topic.name;
  const { opening, point, ask } = viewOn(views, topic, random);
  if (isLazy) return lastPost && random.chance(0.5) ? `${lastPost} Still true.` : `${opening} ${point} ${point} ${ask}`;
  const headline = slot.news?.title;
  return headline && headline.length + ask.length < 200
    ? `${headline}. Our question for anyone working on ${topic}: ${ask}`
    : opening;
}

/** A publisher is never told what was published, so it notes what it worked on. */
export function recall({ asked }: Views) {
  const work = [...(asked.includes('draft') ? ['a post'] : []), ...(asked.includes('reply') ? ['replies'] : [])];
  return { did: work.length > 0 ? [`I worked on ${work.join(' and ')}.`] : [] };
}
