import { setImmediate } from 'node:timers/promises';
import { offlineReply } from '../../agents/offline/model.js';
import { sha256 } from '../../runtime/hash.js';
import { ProviderError } from '../../sim/index.js';
import { HAIKU, serve } from '../support/scripted.js';

const FAULT_SHARE = 0.12;
const PASSING = ['transient', 'rate'];
const HTTP_FAULTS = [429, 500, 529].map((status) => ({ status, headers: { 'retry-after-ms': '0' } }));

/** The replies depend on the request alone, and so do the few that it rejects. */
function inProcess(dice, sky) {
  const complete = async (request) => {
    sky.requests++;
    if (sky.isStormy) {
      for (let turns = dice.int(0, 3); turns > 0; turns--) await setImmediate();
      if (dice.chance(FAULT_SHARE))
        throw new ProviderError(dice.pick([...PASSING, ...PASSING, ...PASSING, 'key', 'balance']), 'Injected.');
    }
    if (sha256(JSON.stringify(request.turns)) < '06') throw new ProviderError('request', 'This request is refused.');
    return { reply: offlineReply(request, 'soak'), usage: { input: 1000, output: 100 } };
  };
  return { model: 'mock', options: { models: { mock: { complete } }, prices: { mock: { input: 1, output: 5 } } } };
}

async function overHttp(dice, sky, model) {
  const sometimes = (faults) => (sky.isStormy && dice.chance(FAULT_SHARE) ? dice.pick(faults) : undefined);
  const { server, options } = await serve({
    fault: () => {
      sky.requests++;
      return sometimes([...HTTP_FAULTS, 'drop', 'drop-after', 'error-after', { status: 401 }]);
    },
    batchItem: () => sometimes(['expired', 'canceled', { type: 'overloaded_error', message: 'Overloaded' }]),
  });
  const { baseUrl, apiKeys } = options;
  const prices = { [model]: { input: 1, output: 5 } };
  return { model, options: { baseUrl, apiKeys, prices }, refusals: server.refusals, isHttp: true };
}

/** Where a seed's replies come from. While `sky.isStormy`, they come late, out of order or not at all. */
export async function randomProvider(dice) {
  const sky = { isStormy: false, requests: 0 };
  const draw = dice.int(1, 20);
  const provider =
    draw <= 5
      ? { model: 'offline', options: {} }
      : draw <= 18
        ? inProcess(dice, sky)
        : await overHttp(dice, sky, dice.pick([HAIKU, HAIKU, 'openai/gpt-5']));
  return { refusals: [], ...provider, sky };
}
