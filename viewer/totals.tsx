// What the first view of a run and that of an experiment both say: what it cost, and how many sessions failed.
import type { ExperimentData, RunData } from '../study/report/data.js';
import { costText, counted, dollars, grouped, percent } from './format.js';

type Costs = Pick<RunData | ExperimentData, 'cost' | 'labelCost'>;

/** From this share of failed sessions on, the figures say more about the failures than about the agents. */
const MANY_FAILED = 0.1;

/** Short enough for a cell. A cost that is not known is never shown as zero. */
export function costFigure(usd: number, unpricedCalls: number): string {
  if (unpricedCalls === 0) return dollars(usd);
  return usd > 0 ? `over ${dollars(usd)}` : 'unknown';
}

export function totalCost({ cost, labelCost }: Costs): string {
  return costFigure(cost.costUsd + labelCost.costUsd, cost.unpricedCalls + labelCost.unpricedCalls);
}

/** The parts of the cost in the terminal's words, where one figure does not tell all. */
export function CostParts({ cost, labelCost }: Costs) {
  const hasLabels = labelCost.costUsd + labelCost.unconfirmedUsd + labelCost.unpricedCalls > 0;
  if (!hasLabels && cost.unconfirmedUsd + cost.unpricedCalls === 0) return null;
  return (
    <p class="lead">
      Cost of running it: {costText(cost)}.{hasLabels && ` Cost of the labels added to it: ${costText(labelCost)}.`}
    </p>
  );
}

/** Of a run, or of each arm of an experiment. */
export function Failures({ of }: { of: { arm?: string; sessions: number; failedSessions: number }[] }) {
  const sum = (key: 'sessions' | 'failedSessions') => of.reduce((all, each) => all + each[key], 0);
  if (sum('failedSessions') === 0) return null;
  const shares = of.map(({ arm, sessions, failedSessions }) => ({ arm, share: failedSessions / (sessions || 1) }));
  const isMany = shares.some(({ share }) => share >= MANY_FAILED);
  return (
    <p class={isMany ? 'notice failures' : 'lead'}>
      {grouped(sum('failedSessions'))} of {counted(sum('sessions'), 'session')} failed
      {of.length > 1 && ` (${shares.map(({ arm, share }) => `${percent(share)} in ${arm}`).join(', ')})`}.
      {isMany && ' A failed session ends early, so the figures below reflect these failures too.'}
    </p>
  );
}
