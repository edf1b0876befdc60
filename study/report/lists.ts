// The lists of a run's page that come straight from one table or two: its agents, marks, drafts and plugins' tables.
import { readRecords } from '../../runtime/chain.js';
import { fileUnder, groupBy } from '../../runtime/grouping.js';
import type { Input } from '../../sim/engine/inputs.js';
import { draftsOf } from '../../sim/run/draft-queue.js';
import { plainTable } from '../tables/cells.js';
import type { RunReader } from '../tables/reader.js';
import { laterSettings } from './changes.js';
import type { Chronicle } from './chronicle.js';
import type { AgentRow, Draft, Mark, RunData, SpreadStep } from './data.js';
import type { Selection } from './selection.js';

/** Those who wrote most come first. */
export function agentsOf({ agents }: Chronicle): AgentRow[] {
  return agents
    .map((row) => {
      const { agent: name, cohort, retired, sessions, posts, comments, karma, followers, following } = row;
      return { name, cohort, retired, sessions, posts, comments, karma, followers, following };
    })
    .sort((a, b) => b.posts + b.comments - a.posts - a.comments);
}

/** As the summary of the run gives them. */
export function totalsOf({ run, agents, threads, items, votes }: Chronicle): RunData['totals'] {
  const [{ sessions = 0, failedSessions = 0 } = {}] = run.rows('totals');
  return {
    agents: agents.length,
    sessions,
    failedSessions,
    posts: threads.size,
    comments: items.size - threads.size,
    votes: votes.filter(({ stands }) => stands).length,
    reposts: [...threads.values()].reduce((sum, { reposts = [] }) => sum + reposts.length, 0),
  };
}

/** Interventions, and the settings that were changed as the run went on. Those that made a fork have their own view. */
export function marksOf(run: RunReader): Mark[] {
  const interventions = Array.from(run.rows('interventions'), ({ tick, summary }) => ({ tick, summary }));
  const changed = laterSettings(run, run.manifest.parent?.at ?? -1).map(({ tick, what, to }) => ({
    tick,
    summary: `${what} was changed to ${to}`,
  }));
  return [...interventions, ...changed].sort((a, b) => a.tick - b.tick);
}

/** As `stoa drafts` lists them: with what a person has decided, even where the run has yet to act on it. */
export function draftsIn(run: RunReader): Draft[] {
  const written = new Map(Array.from(run.rows('drafts'), (row) => [row.id, row]));
  if (written.size === 0) return [];
  const inputs = [...readRecords<Input>(run.layout.inputLog, run.manifest.heads?.inputLog)];
  return draftsOf(run.world, inputs).map((draft) => {
    const { tick = 0, body = draft.body } = written.get(draft.id) ?? {};
    return { ...draft, tick, original: body.trim() === draft.body.trim() ? undefined : body };
  });
}

/** Each agent hangs from the author of the last such text that it had been shown, if that agent had taken the idea up. */
export function ideasOf(run: RunReader, selection: Selection): RunData['ideas'] {
  return groupBy([...run.rows('adoptions')], ({ metric }) => metric).map((rows) => {
    const [steps, places] = [[] as SpreadStep[], new Map<string | null, number>()];
    for (const { agent, tick, channel, sourceAuthor } of rows) {
      const parent = places.get(sourceAuthor) ?? -1;
      places.set(agent, steps.length);
      steps.push({
        agent,
        tick,
        channel,
        via: sourceAuthor ?? undefined,
        parent,
        depth: (steps[parent]?.depth ?? -1) + 1,
      });
    }
    const name = rows[0]?.metric ?? '';
    return { name, steps: selection.first(steps, selection.limits.listSize, `adopters of ${name}`, 'the earliest') };
  });
}

/** The page knows nothing of a plugin's feature, so it shows its tables and its events as they are. */
export function pluginTablesOf(run: RunReader, selection: Selection): RunData['tables'] {
  const byType = new Map<string, object[]>();
  for (const { type, tick, agent, data } of run.rows('pluginEvents'))
    fileUnder(byType, type, { tick, ...(agent !== null && { agent }), ...JSON.parse(data) });
  const own = [...run.declared].filter(([, { feature }]) => feature && run.registry.fromPlugins.has(feature));
  return [...own.map(([name]) => [name, run.rows(name)] as const), ...byType].map(([name, all]) => {
    const { columns, rows } = plainTable(all);
    return {
      name,
      columns: columns.map((column) => column.name),
      rows: selection.latest(rows.map(Object.values), `rows of ${name}`),
    };
  });
}
