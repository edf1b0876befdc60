import { InputError } from '../runtime/errors.js';
import { init, initWith } from '../sim/init.js';
import { loadExtensions } from '../sim/run/plugins.js';
import { command, report } from './terminal.js';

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
    return report(init(folder, { plugin: true }), flags, ({ files }) =>
      [
        'Wrote:',
        ...files.map((file) => `  ${file}`),
        '',
        'In that folder:',
        '  npm install',
        '  npm test',
        '  npm start',
      ].join('\n'),
    );
  }
  if (given?.length === 0) throw new InputError('With --wording, --plugin needs the file whose sentences to add.');
  const { registry } = await loadExtensions({ plugins: given });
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
