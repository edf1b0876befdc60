#!/usr/bin/env node
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { codeOf, InputError, Pause } from '../runtime/errors.js';
import { fullDisk } from '../sim/store/disk.js';
import { program } from './program.js';
import { EXIT, warn } from './terminal.js';

// A reader such as `head` may close the pipe early. The work goes on without it.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}

try {
  await program().parseAsync();
} catch (thrown) {
  const error = fullDisk(thrown) ?? thrown;
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  else if (error instanceof InputError || error instanceof Pause) {
    warn(error.message);
    process.exitCode = error instanceof Pause ? EXIT.paused : EXIT.badInput;
  } else {
    // Node would print it raw, and its message may quote an agent.
    warn(inspect(error));
    process.exit(1);
  }
}
