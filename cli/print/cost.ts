import { counted, dollars } from '../../runtime/text.js';

interface Spent {
  costUsd: number;
  unconfirmedUsd: number;
  unpricedCalls: number;
}

/** What a run, an experiment or a labelling has cost. A cost that is not known is never shown as zero. */
export function costText({ costUsd, unconfirmedUsd, unpricedCalls }: Spent, saving = ''): string {
  const parts = [
    unpricedCalls > 0 ? `unknown for ${counted(unpricedCalls, 'call')} with no price` : '',
    unpricedCalls > 0 && costUsd === 0 ? '' : dollars(costUsd),
    saving,
    unconfirmedUsd > 0 ? `up to ${dollars(unconfirmedUsd)} more for requests not yet accounted for` : '',
  ];
  return parts.filter(Boolean).join('; ');
}
