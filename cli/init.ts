import { init } from '../sim/init.js';
import { command, report } from './terminal.js';

export function action(dir: string | undefined, flags: { json?: boolean }): void {
  report(init(dir), flags, ({ scenario, files }) =>
    [
      'Wrote:',
      ...files.map((file) => `  ${file}`),
      '',
      'Edit what you like, then:',
      `  ${command('run', scenario)}`,
    ].join('\n'),
  );
}
