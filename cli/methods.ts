import { methods } from '../study/methods/methods.js';
import { report } from './terminal.js';

export function action(dir: string, flags: { json?: boolean }): void {
  report(methods(dir), flags, ({ markdown }) => markdown);
}
