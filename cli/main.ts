#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, InputError } from '../runtime/errors.js';
import { program } from './program.js';
import { warn } from './terminal.js';

const BAD_INPUT = 2;

// A reader such as `head` may close the pipe early. The work goes on without it.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  else if (error instanceof InputError) {
    warn(error.message);
    process.exitCode = BAD_INPUT;
  } else throw error;
}
