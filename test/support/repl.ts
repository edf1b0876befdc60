import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { perform } from '../../cli/repl/commands.js';
import { ReplState } from '../../sim/step/repl-state.js';
import { folder } from './runs.js';

export const scenarioOn = (model, cohort = { generate: 3 }) => ({
  ticks: 3,
  waves: 2,
  cohorts: [{ ...cohort, activity: 1, rounds: 3, model }],
});
export const fileOf = (scenario) => join(folder({ 's.json': JSON.stringify(scenario) }), 's.json');

/** The REPL's commands in this process. `type` gives what they printed, and `confirm` stands for the person. */
export async function opened(source, options = {}, confirm?) {
  const repl = await ReplState.open(source, options);
  onTestFinished(() => repl.close());
  const type = async (...lines) => {
    let printed = '';
    const write = (text) => {
      printed += text;
      return true;
    };
    const show = (text) => write(`${text}\n`);
    const spy = vi.spyOn(process.stdout, 'write').mockImplementation(write);
    try {
      for (const line of lines) await perform({ repl, show, batch: false, interrupted: () => false, confirm }, line);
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
  return { repl, type, saved };
}
