import { counted } from '../runtime/text.js';
import { generateSouls } from '../sim/souls.js';
import { command, report } from './terminal.js';

interface GenerateFlags {
  out: string;
  count?: number;
  agents?: number;
  seed?: string;
  json?: boolean;
}

export function action(flags: GenerateFlags): void {
  const { out, count = flags.agents, seed } = flags;
  report(
    generateSouls({ out, count, seed }),
    flags,
    ({ dir, names }) =>
      `Wrote ${counted(names.length, 'soul')} to ${dir}. To run them:\n  ${command('run', '--souls', dir)}`,
  );
}
