import { fileUnder } from '../../runtime/grouping.js';
import { plainTable } from '../tables/cells.js';
import type { RunData } from './data.js';
import type { History } from './history.js';
import type { Selection } from './selection.js';

/** The page knows nothing of a plugin's feature, so it shows its tables and its events as they are. */
export function tablesOf(history: History, selection: Selection): RunData['tables'] {
  const byType = new Map<string, object[]>();
  for (const { type, tick, agent, data } of history.rows('pluginEvents'))
    fileUnder(byType, type, { tick, ...(agent !== null && { agent }), ...JSON.parse(data) });
  const own = [...history.declared].filter(([, { feature }]) => history.registry.fromPlugins.has(feature ?? {}));
  return [...own.map(([name]) => [name, history.rows(name)] as const), ...byType].map(([name, all]) => {
    const { columns, rows } = plainTable(all);
    return {
      name,
      columns: columns.map((column) => column.name),
      rows: selection.latest(rows.map(Object.values), `rows of ${name}`),
    };
  });
}
