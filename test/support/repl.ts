import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { perform } from '../../cli/repl/commands.js';
import { Workbench } from '../../sim/step/workbench.js';
import { folder } from './runs.js';

export const scenarioOn = (model, cohort = { generate: 3 }) => ({
  ticks: 3,
  waves: 2,
  cohorts: [{ ...cohort, activity: 1, rounds: 3, model }],
});
export const fileOf = (scenario) => join(folder({ 's.json': JSON.stringify(scenario) }), 's.json');

/** The REPL's commands in this process. `type` gives what they printed, and `confirm` stands for the person. */
export async function opened(source, options = {}, confirm?) {
  const bench = await Workbench.open(source, options);
  onTestFinished(() => bench.close());
  const type = async (...lines) => {
    let printed = '';
    const write = (text) => {
      printed += text;
      return true;
    };
    const show = (text) => write(`${text}\n`);
    const spy = vi.spyOn(process.stdout, 'write').mockImplementation(write);
    try {
      for (const line of lines) await perform({ bench, show, batch: false, interrupted: () => false, confirm }, line);
    } finally {
      spy.mockRestore();
    }
    return printed;
  };
  const saved = async () => {
    const dir = join(folder(), 'saved');
    await type(`save ${dir}`);
    return dir;
  };
  return { bench, type, saved };
}
