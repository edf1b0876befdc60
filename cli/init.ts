import { InputError } from '../runtime/errors.js';
import { initWith } from '../sim/init.js';
import { loadExtensions } from '../sim/run/plugins.js';
import { command, report } from './terminal.js';

export async function action(
  dir: string | undefined,
  flags: { json?: boolean; wording?: boolean; plugin?: string[] },
): Promise<void> {
  if (flags.plugin && !flags.wording) throw new InputError('--plugin has no effect here without --wording.');
  const { registry } = await loadExtensions({ plugins: flags.plugin });
  report(initWith(dir, flags.wording ? registry : undefined), flags, ({ scenario, files }) =>
    [
      'Wrote:',
      ...files.map((file) => `  ${file}`),
      '',
      files.includes(scenario)
        ? 'Edit what you like, then:'
        : `Edit it, add "wording: ./wording.yaml" to the scenario, then:`,
      `  ${command('run', scenario)}`,
    ].join('\n'),
  );
}
