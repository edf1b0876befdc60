import { counted } from '../runtime/text.js';
import { type GenerateOptions, generateSouls } from '../study/souls.js';
import { command, report } from './terminal.js';

interface GenerateFlags {
  out: string;
  count?: number;
  agents?: number;
  seed?: string;
  from?: string;
  kind?: GenerateOptions['kind'];
  json?: boolean;
}

export function action(flags: GenerateFlags): void {
  const { out, count = flags.agents, seed, from } = flags;
  report(
    generateSouls({ out, count, kind: flags.kind, seed, from }),
    flags,
    ({ dir, names }) =>
      `Wrote ${counted(names.length, 'soul')} to ${dir}. ${(flags.kind ?? 'citizen') === 'citizen' ? `To run them:\n  ${command('run', '--souls', dir)}` : `Name them in a cohort with "kind: ${flags.kind}".`}`,
  );
}
