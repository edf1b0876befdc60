import { stringify } from 'yaml';
import { loadExtensions } from '../sim/run/plugins.js';
import { wordingOf } from '../sim/scenarios/platform-check.js';
import { report } from './terminal.js';

/** Prints YAML that can be pasted into a scenario. */
export async function action(flags: { json?: boolean; plugin?: string[] }): Promise<void> {
  const { features, kinds } = (await loadExtensions({ plugins: flags.plugin })).registry;
  report({ wording: wordingOf([...features.values()], kinds.values()) }, flags, (all) =>
    stringify(all, { lineWidth: 0 }).trimEnd(),
  );
}
