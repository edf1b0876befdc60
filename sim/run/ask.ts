import { rmSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { withRemote } from '../../runtime/model/remote.js';
import { Engine } from '../engine/engine.js';
import { agentCalled } from '../engine/naming.js';
import { askAgent } from '../engine/off-record.js';
import { openStages } from '../store/inputs.js';
import { layoutOf, scratchFolder } from '../store/layout.js';
import { openSaved } from '../store/load.js';
import { connectModels } from './connection.js';
import { checkOptions, type ProviderOptions, providerFields } from './options.js';
import { loadExtensions } from './plugins.js';
import { stageAt } from './stages.js';

export interface AskOptions extends ProviderOptions {
  agent: string;
  /** Ask it as it was before this tick. Default: at the end. */
  at?: number;
}

export interface Answer {
  agent: string;
  question: string;
  /** `null` if three replies in a row were unusable. */
  answer: string | null;
  /** The ticks that it has lived through. */
  ticks: number;
  /** `null` if the model has no known price. */
  costUsd: number | null;
  ruleBased: boolean;
}

/**
 * Interviews an agent of a saved run, which does not change. The call has a budget of its own.
 *
 * @example
 * const { answer } = await ask('runs/pilot', 'Whom do you trust?', { agent: 'anvil' });
 */
export async function ask(dir: string, question: string, options: AskOptions): Promise<Answer> {
  checkOptions(providerFields.extend({ agent: z.string(), at: z.int().min(0) }), options);
  const { layout, manifest, world } = openSaved(dir, options.at);
  const { ticks } = world.totals;
  const agent = agentCalled(world, options.agent ?? '', dir);
  const cohort = stageAt(manifest, ticks - 1).scenario.cohorts.find(({ name }) => name === agent.cohort);
  if (!cohort) throw new InputError(`${dir}: the cohort of ${agent.name} has left the run. Choose an earlier --at.`);
  const extensions = await loadExtensions(options);
  const prices = { ...manifest.prices, ...extensions.prices };
  const settings = await connectModels([cohort], options, { ...extensions, prices }, options.budget);

  const scratch = layoutOf(scratchFolder());
  try {
    return await withRemote(settings, scratch, async (tape, source) => {
      const stages = openStages(layout, manifest);
      const engine = new Engine({ world, stages, inputs: [], tape, source, journal: { append() {} } });
      const answer = (await askAgent(engine, world, agent, { tick: ticks, wave: 0 }, question)) ?? null;
      const costUsd = tape.spend.knownUsd;
      return { agent: agent.name, question, answer, ticks, costUsd, ruleBased: cohort.model === 'offline' };
    });
  } finally {
    rmSync(scratch.dir, { recursive: true, force: true });
  }
}
