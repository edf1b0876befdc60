import { counted } from '../runtime/text.js';
import { importSouls } from '../study/souls.js';
import { command, report, warn } from './terminal.js';

export function action(path: string, flags: { out: string; json?: boolean; missing?: string[] }): void {
  const result = importSouls(path, { out: flags.out, missing: flags.missing });
  for (const { file, line, message } of result.warnings) warn(`${file}${line ? `:${line}` : ''}: ${message}`);
  report(result, flags, ({ dir, names, follows, posts }) => {
    const past =
      follows + posts > 0 ? `, with ${counted(follows, 'follow')} and ${counted(posts, 'earlier post')}` : '';
    return `Wrote ${counted(names.length, 'soul')} to ${dir}${past}. To run them:\n  ${command('run', '--souls', dir)}`;
  });
}
