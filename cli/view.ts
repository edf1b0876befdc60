import { type ViewOptions, view } from '../study/report/view.js';
import { type Flags, optionsOf } from './flags.js';
import { onStopSignals } from './signals.js';
import { report, shortPath } from './terminal.js';

export async function action(dir: string, flags: Flags<ViewOptions>): Promise<void> {
  const { url, close } = await view(dir, optionsOf(flags));
  const stopped = new Promise<void>((resolve) => onStopSignals(resolve));
  report({ url }, flags, () => `Showing ${shortPath(dir)} at ${url}\nPress Ctrl-C to stop.`);
  await stopped;
  await close();
}
