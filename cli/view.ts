import { type ViewOptions, view } from '../study/report/view.js';
import type { Flags } from './flags.js';
import { shortPath } from './print/summary.js';
import { report } from './terminal.js';

export async function action(dir: string, { json, plugin, ...options }: Flags<ViewOptions>): Promise<void> {
  const { url, close } = await view(dir, { ...options, plugins: plugin });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  report({ url }, { json }, () => `Showing ${shortPath(dir)} at ${url}\nPress Ctrl-C to stop.`);
  await stopped;
  await close();
}
