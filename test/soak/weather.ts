import { setImmediate } from 'node:timers/promises';
import { sha256 } from '../../runtime/hash.js';
import { ProviderError } from '../../study/index.js';
import { HAIKU, serve, withUsage } from '../support/scripted.js';
import { textReply } from '../support/text-model.js';

const FAULT_SHARE = 0.12;
const PASSING = ['transient', 'rate'];
const HTTP_FAULTS = [429, 500, 529].map((status) => ({ status, headers: { 'retry-after-ms': '0' } }));

const FALSE_USAGE = [
  undefined,
  { input: 0, output: 0 },
  { input: 1e308, output: 1e308 },
  { input: -5, output: 'many' },
];

/** The replies depend on the request alone, and so do the few that it rejects. */
function inProcess(dice, sky) {
  const bill = { usd: 0 };
  const complete = async (request) => {
    sky.requests++;
    if (sky.isStormy) {
      for (let turns = dice.int(0, 3); turns > 0; turns--) await setImmediate();
      if (dice.chance(FAULT_SHARE)) {
        const fault = dice.pick([...PASSING, ...PASSING, ...PASSING, 'key', 'balance']);
        if (fault === 'transient' && dice.chance(0.5)) bill.usd += 0.0015;
        throw new ProviderError(fault, 'Injected.');
      }
    }
    if (sha256(JSON.stringify(request.turns)) < '06') throw new ProviderError('request', 'This request is refused.');
    bill.usd += 0.0015;
    const usage = sky.isLying && dice.chance(0.3) ? dice.pick(FALSE_USAGE) : { input: 1000, output: 100 };
    return { reply: await textReply(request, 'soak'), usage };
  };
  return {
    model: 'mock',
    bill,
    options: { models: { mock: { complete } }, prices: { mock: { input: 1, output: 5 } } },
  };
}

const falsified = (usage, count) =>
  count === undefined ? undefined : Object.fromEntries(Object.keys(usage).map((key) => [key, count]));

async function overHttp(dice, sky, model) {
  const sometimes = (faults) => (sky.isStormy && dice.chance(FAULT_SHARE) ? dice.pick(faults) : undefined);
  const { server, options } = await serve({
    fault: () => {
      sky.requests++;
      return sometimes([...HTTP_FAULTS, 'drop', 'drop-after', 'error-after', 'error-after', { status: 401 }]);
    },
    tamper: withUsage((usage) =>
      sky.isLying && dice.chance(0.3) ? falsified(usage, dice.pick([0, 1, 1e308, undefined])) : usage,
    ),
    batchItem: () => sometimes(['expired', 'canceled', { type: 'overloaded_error', message: 'Overloaded' }]),
  });
  const { baseUrl, apiKeys } = options;
  return { model, bill: server.bill, options: { baseUrl, apiKeys }, refusals: server.refusals, isHttp: true };
}

/** Where a seed's replies come from. While `sky.isStormy`, they come late, out of order or not at all, and some errors are billed. While `sky.isLying`, their usage may be false or missing. */
export async function randomProvider(dice) {
  const sky = { isStormy: false, isLying: false, requests: 0 };
  const draw = dice.int(1, 20);
  const provider =
    draw <= 5
      ? { model: 'offline', options: {} }
      : draw <= 18
        ? inProcess(dice, sky)
        : await overHttp(dice, sky, dice.pick([HAIKU, HAIKU, 'openai/gpt-5']));
  // The few requests that are always rejected can be most of so small a run.
  return { refusals: [], bill: { usd: 0 }, ...provider, options: { ...provider.options, keepGoing: true }, sky };
}
