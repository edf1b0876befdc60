import { InputError } from '../../runtime/errors.js';
import { isLocal } from '../../runtime/model/local/names.js';
import type { ProviderOptions } from './options.js';

/** Asks, where somebody can be asked, before files from `outside` a scenario's folder go to a provider. */
export async function confirmSending(outside: string[], callers: { model: string }[], { confirm }: ProviderOptions) {
  const models = [...new Set(callers.map(({ model }) => model))].filter((each) => each !== 'offline' && !isLocal(each));
  if (outside.length === 0 || models.length === 0 || !confirm) return;
  if (!(await confirm(`Send what is read from there to ${models.join(' and ')}?`)))
    throw new InputError('Nothing was sent. Take those paths out of the scenario, or answer yes.');
}
