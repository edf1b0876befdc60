import { type ServeOptions, type Serving, serve } from '../sim/serve/serve.js';
import { conclude, reportRunPause } from './conclude.js';
import { type Flags, optionsOf } from './flags.js';
import { nextSteps, summaryText } from './print/summary.js';
import { onStopSignals } from './signals.js';
import { command, EXIT, report, shortPath, table, warn } from './terminal.js';
import { terminalHooks } from './watch.js';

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
  let isStopping = false;
  onStopSignals(
    () => {
      isStopping = true;
      warn('Finishing the tick. Press Ctrl-C again to stop now.');
      // `done` is awaited below, and any error with it.
      server?.stop();
    },
    () => {
      warn(`Stopped. To finish the tick: ${command('resume', server ? shortPath(server.dir) : 'RUN')}`);
      process.exit(EXIT.paused);
    },
  );
  server = await serve(scenario, { ...optionsOf(flags), ...terminalHooks() });
  const { url, mcp, dir } = server;
  report({ url, mcp, dir }, flags, addresses);
  const run = await (isStopping ? server.stop() : server.done);
  if (!flags.json) return conclude(run, flags);
  // The address was the one line of standard output.
  warn(summaryText(run, nextSteps(run, flags.plugin)));
  reportRunPause(run, flags);
}
