import { InputError } from '../runtime/errors.js';
import { init, initWith } from '../sim/init.js';
import { loadExtensions } from '../sim/run/plugins.js';
import { command, report } from './terminal.js';

const wrote = (files: string[]) => ['Wrote:', ...files].join('\n  ');

export async function action(
  dir: string | undefined,
  flags: { json?: boolean; wording?: boolean; plugin?: string[] | true },
): Promise<void> {
  const given = flags.plugin === true ? [] : flags.plugin;
  if (given && !flags.wording) {
    // In "stoa init --plugin my-plugin", the folder is read as the value of the flag.
    const [folder = '.', other] = [...given, ...(dir ? [dir] : [])];
    if (other)
      throw new InputError('--plugin takes a file only with --wording. To start a plugin: stoa init DIR --plugin');
    return report(
      init(folder, { plugin: true }),
      flags,
      ({ files }) => `${wrote(files)}\n\nIn that folder:\n  npm install\n  npm test\n  npm start`,
    );
  }
  if (given?.length === 0) throw new InputError('With --wording, --plugin needs the file whose sentences to add.');
  const { registry } = await loadExtensions({ plugins: given });
  report(initWith(dir, flags.wording ? registry : undefined), flags, ({ scenario, files }) => {
    const step = files.includes(scenario)
      ? 'Edit what you like'
      : 'Edit it, add "wording: ./wording.yaml" to the scenario';
    return `${wrote(files)}\n\n${step}, then:\n  ${command('run', scenario)}`;
  });
}
