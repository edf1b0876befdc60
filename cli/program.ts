import { Command, Option } from 'commander';
import { VERSION } from '../sim/release.js';
import { count, jsonFlag, providerFlags, runFlags } from './flags.js';
import { printable } from './terminal.js';

type Loader = () => Promise<{ action(...args: never[]): unknown }>;

/** A command's module is loaded only when it runs, which keeps `--help` quick. */
function define(parent: Command, usage: string, description: string, load: Loader): Command {
  return parent
    .command(usage)
    .description(description)
    .action(async (...args) => {
      await (await load()).action(...(args as never[]));
    });
}

export function program(): Command {
  const stoa = new Command('stoa')
    .description('Repeatable simulations of language-model agents on a mock social network')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .exitOverride();

  runFlags(define(stoa, 'run [scenario]', 'run a scenario, or the bundled demo', () => import('./run.js')));
  runFlags(
    define(stoa, 'estimate [scenario]', 'say what a run would take, spending nothing', () => import('./estimate.js')),
  );
  jsonFlag(define(stoa, 'init [dir]', 'write a scenario, souls and a constitution to edit', () => import('./init.js')));

  jsonFlag(define(stoa, 'show <run>', "list a run's posts, or print a thread or a session", () => import('./show.js')))
    .addOption(
      new Option('--post <id>', 'the thread of this post or comment; the start of an id is enough').conflicts('agent'),
    )
    .option('--agent <name>', "this agent's last session")
    .option('--tick <n>', 'with --agent, its session in this tick', count(0));

  jsonFlag(
    providerFlags(define(stoa, 'resume <run>', 'go on after a pause or a crash', () => import('./resume.js'))),
  ).option('--model <model>', 'change the model of every cohort from here on');

  const souls = stoa.command('souls').description('check or generate souls');
  jsonFlag(define(souls, 'check <path>', 'list what is odd in a folder of souls', () => import('./souls-check.js')));
  jsonFlag(define(souls, 'generate', 'write varied souls from a seed', () => import('./souls-generate.js')))
    .requiredOption('--out <dir>', 'the folder to write them into')
    .option('--count <n>', 'how many (default: 24)', count(1))
    .option('--agents <n>', 'the same as --count', count(1))
    .option('--seed <seed>', 'any number or text (default: 1)');
  return stoa;
}
