import type { ResumeOptions } from '../sim/run/resume.js';
import { resume } from '../study/resume.js';
import { conclude } from './conclude.js';
import { type Flags, optionsOf } from './flags.js';
import { watched } from './watch.js';

export async function action(dir: string, flags: Flags<ResumeOptions>): Promise<void> {
  conclude(await watched((hooks) => resume(dir, { ...optionsOf(flags), ...hooks })), flags);
}
