import { fileUnder } from '../../runtime/grouping.js';
import type { History } from '../analysis/history.js';
import { pluginEvents } from '../export/events.js';
import { featureTables, plainTable } from '../export/feature-tables.js';
import type { RunData } from './data.js';
import type { Selection } from './selection.js';

/** The page knows nothing of a plugin's feature, so it shows its tables and its events as they are. */
export function tablesOf(history: History, selection: Selection): RunData['tables'] {
  const byType = new Map<string, object[]>();
  for (const { type, tick, agent, data } of pluginEvents(history))
    fileUnder(byType, type, { tick, ...(agent !== null && { agent }), ...JSON.parse(data) });
  return [...featureTables(history).map(([name, read]) => [name, read()] as const), ...byType].map(([name, all]) => {
    const { columns, rows } = plainTable(all);
    return {
      name,
      columns: columns.map((column) => column.name),
      rows: selection.latest(rows.map(Object.values), `rows of ${name}`),
    };
  });
}
