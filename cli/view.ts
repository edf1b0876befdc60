import { type ViewOptions, view } from '../study/report/view.js';
import { shortPath } from './print/summary.js';
import { report } from './terminal.js';

export async function action(dir: string, { json, ...options }: ViewOptions & { json?: boolean }): Promise<void> {
  const { url, close } = await view(dir, options);
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  report({ url }, { json }, () => `Showing ${shortPath(dir)} at ${url}\nPress Ctrl-C to stop.`);
  await stopped;
  await close();
}
