import { type DraftOptions, drafts } from '../sim/drafts.js';
import { draftsText, isWaiting } from './print/drafts.js';
import { command, report } from './terminal.js';

export function action(dir: string, { json, all, ...options }: DraftOptions & { json?: boolean; all?: boolean }): void {
  report(drafts(dir, options), { json }, (result) => {
    if (result.recorded) return `Recorded. It takes effect when the run goes on:\n  ${command('resume', dir)}`;
    const hint = result.drafts.some(isWaiting) ? ` To decide on one: ${command('drafts', dir, '--approve', 'ID')}` : '';
    return draftsText(result.drafts, all) + hint;
  });
}
