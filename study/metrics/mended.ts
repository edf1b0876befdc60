// Which stored values of release 0.2.0 and earlier may differ from today's, because a definition was mended since.
import { columnOf, countOf } from '../../runtime/statistics.js';
import type { MetricDefinition } from '../../sim/scenarios/outcome-fields.js';
import type { RunReader } from '../tables/reader.js';

/** These counted an agent whose cohort had yet to be added. */
const OF_AGENTS = /^(agents|(activity|karma|follower)Gini|soulDrift|(ei|followEi)Index|(follower|repost)Correlation)$/;
/** These took what was seeded under an agent's name, or an answer to that, for the work of agents. */
const OF_WRITING =
  /^((activity|author|karma)Gini|repostCorrelation|gateRate|reciprocity|clustering|modularity|eiIndex|duplicateShare|topicDiversity|label\..*)$/s;

/**
 * Whether an honest earlier release could have got another value from this run. A built-in metric is excused only on a
 * run that has what it got wrong, so that a forged value still shows on all others. The tables have changed too, and a
 * plugin could take the name of a built-in metric, so nothing can be said of SQL or of a study with plugins.
 */
export function mayBeMended({ metric }: MetricDefinition, run: RunReader, hasPlugins: boolean): boolean {
  if (metric === undefined || hasPlugins) return true;
  const { agents } = run.world;
  const seededAs = columnOf(run.rows('posts'), ({ seeded, author }) => (seeded ? author : null));
  return (
    (OF_AGENTS.test(metric) && countOf(run.rows('agents')) < agents.size) ||
    (OF_WRITING.test(metric) && seededAs.some((author) => agents.has(author)))
  );
}
