import { dollars } from '../runtime/text.js';
import { type AskOptions, ask } from '../sim/run/ask.js';
import { type Flags, optionsOf } from './flags.js';
import { EXIT, RULE_BASED, report, warn } from './terminal.js';
import { watched } from './watch.js';

export async function action(dir: string, words: string[], flags: Flags<AskOptions>): Promise<void> {
  const result = await watched(
    (hooks) => ask(dir, words.join(' '), { ...optionsOf(flags), ...hooks }),
    'ask the same again',
  );
  report(result, flags, ({ agent, answer }) => answer ?? `${agent} gave no usable answer in three tries.`);
  warn(result.ruleBased ? RULE_BASED : `Cost: ${result.costUsd === null ? 'unknown' : dollars(result.costUsd)}.`);
  if (result.answer === null) process.exitCode = EXIT.checkFailed;
}
