import { counted } from '../runtime/text.js';
import { checkSouls } from '../study/souls.js';
import { report } from './terminal.js';

export function action(path: string, flags: { json?: boolean; missing?: string[] }): void {
  report(checkSouls(path, { missing: flags.missing }), flags, ({ souls, summary }) =>
    [
      // Every soul of a table carries the warnings about the whole of it.
      ...new Set(
        souls.flatMap(({ file, warnings }) =>
          warnings.map(({ line, message }) => `${file}${line ? `:${line}` : ''}: ${message}`),
        ),
      ),
      summary ?? `${counted(souls.length, 'soul')} loaded, with no warnings.`,
    ].join('\n'),
  );
}
