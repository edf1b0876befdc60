import { type ServeOptions, type Serving, serve } from '../sim/serve/serve.js';
import { fullDisk } from '../sim/store/disk.js';
import { type Flags, optionsOf } from './flags.js';
import { shortPath, summaryText } from './print/summary.js';
import { command, confirm, EXIT, report, table, warn } from './terminal.js';
import { conclude, ECHO_MS, resumeCommand } from './watch.js';

function addresses({ url, mcp, dir }: Pick<Serving, 'url' | 'mcp' | 'dir'>): string {
  const rows = [
    ['JSON-RPC', url],
    ['MCP', mcp],
    ['Run folder', shortPath(dir)],
  ];
  return `Open to guests. Press Ctrl-C to end the run.\n${table(rows, '  ')}\n`;
}

export async function action(scenario: string | undefined, flags: Flags<ServeOptions>): Promise<void> {
  let server: Serving | undefined;
  let stoppedAt: number | undefined;
  const onSignal = () => {
    if (stoppedAt === undefined) {
      stoppedAt = Date.now();
      warn('Finishing the tick. Press Ctrl-C again to stop now.');
      // `done` is awaited below, and any error with it.
      server?.stop();
    } else if (Date.now() - stoppedAt > ECHO_MS) {
      warn(`Stopped. To finish the tick: ${command('resume', server ? shortPath(server.dir) : 'RUN')}`);
      process.exit(EXIT.paused);
    }
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    server = await serve(scenario, { ...optionsOf(flags), onNotice: warn, confirm });
    const { url, mcp, dir } = server;
    report({ url, mcp, dir }, flags, addresses);
    const run = await (stoppedAt === undefined ? server.done : server.stop());
    if (!flags.json) return conclude(run, flags);
    // The address was the one line of standard output.
    warn(summaryText(run));
    if (run.status === 'done') return;
    warn(`\n${run.pause?.message ?? ''}\nTo finish the tick: ${resumeCommand(run, flags)}`);
    process.exitCode = EXIT.paused;
  } catch (error) {
    throw fullDisk(error) ?? error;
  }
}
