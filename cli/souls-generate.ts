import { counted } from '../runtime/text.js';
import { type GenerateOptions, generateSouls } from '../study/souls.js';
import { command, report } from './terminal.js';

type GenerateFlags = GenerateOptions & { agents?: number; json?: boolean };

export function action({ json, agents, count = agents, ...options }: GenerateFlags): void {
  const { kind = 'citizen' } = options;
  report(generateSouls({ ...options, count }), { json }, ({ dir, names }) => {
    const next =
      kind === 'citizen'
        ? `To run them:\n  ${command('run', '--souls', dir)}`
        : `Name them in a cohort with "kind: ${kind}".`;
    return `Wrote ${counted(names.length, 'soul')} to ${dir}. ${next}`;
  });
}
