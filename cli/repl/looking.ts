import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { outcomeOf } from '../../agents/tools/results.js';
import { say as sentences } from '../../agents/wording.js';
import { forum } from '../../features/forum/index.js';
import { clip, counted, oneLine } from '../../runtime/text.js';
import { idStarting } from '../../sim/run/naming.js';
import { writeSoul } from '../../souls/write.js';
import { RULE_BASED, shortPath } from '../print/summary.js';
import { command, say, table } from '../terminal.js';
import type { ReplCommand } from './command.js';
import { costText, paint, promptText, whereText } from './views.js';

const AGENTS_SHOWN = 100;
const IDS_OFFERED = 200;

export const LOOKING: Record<string, ReplCommand> = {
  agents: {
    help: 'list the agents',
    run({ bench }) {
      const all = [...bench.world.agents.values()];
      const rows = all
        .slice(0, AGENTS_SHOWN)
        .map(({ name, cohort, sessions, soul, inactive }) => [
          `${name === bench.agent.name ? '*' : ' '} ${name}`,
          cohort,
          bench.stepper.sessionOf(name)?.state ?? (inactive ? 'retired' : 'asleep'),
          counted(sessions, 'session'),
          clip(oneLine(soul.interests.topics.join(', ')), 40),
        ]);
      say(
        table(rows) + (all.length > AGENTS_SHOWN ? `\nAnd ${counted(all.length - AGENTS_SHOWN, 'more agent')}.` : ''),
      );
    },
  },
  use: {
    args: 'NAME',
    help: 'follow another agent',
    choices: (bench) => [...bench.world.agents.keys()],
    run({ bench }, name) {
      bench.use(name);
      say(whereText(bench));
    },
  },
  state: { help: 'where the run and the agent stand', run: ({ bench }) => say(whereText(bench)) },
  prompt: {
    help: 'the exact next request, with its cache marks and token counts',
    run({ bench, show, batch }) {
      const { session, agent } = bench;
      const ask = session?.ask;
      show(
        promptText(
          ask?.type === 'model' ? ask.request : session?.history.turns.length ? session.history : bench.opening,
          batch ? '1h' : '5m',
        ),
      );
      if (ask?.type === 'network') say('The next request adds the results of these calls. "step" gets them.');
      else if (session && !ask) say('That is the whole session, which has ended.');
      else if (ask?.type !== 'model')
        say(`${agent.name} has no request yet; that is the one it would make now. "step" gets the exact one.`);
    },
  },
  soul: {
    help: "the agent's soul, and the file in which to edit it",
    run({ bench, show }) {
      say(writeSoul(bench.agent.soul).trim());
      show(paint('dim', `\nEdit ${shortPath(bench.soulFile)}, then "reload".`));
    },
  },
  memory: {
    help: "the agent's memory, and the file in which to edit it",
    run({ bench, show }) {
      const { session, agent, soulFile } = bench;
      say(((session && !session.ask && session.result.changes.memory) || agent.memory).trim() || '(empty)');
      // A soul that is a lone file has no memory file.
      if (/^soul\./i.test(basename(soulFile)))
        show(paint('dim', `\nEdit ${shortPath(join(dirname(soulFile), 'MEMORY.md'))}, then "reload".`));
    },
  },
  feed: {
    help: "the agent's dashboard",
    run({ bench }) {
      const text = String(bench.opening.turns[0]?.content);
      const heading = sentences.dashboardHeading(bench.period.contextOf().reader(bench.agent.name));
      say(text.slice(text.lastIndexOf(`\n# ${heading}\n`) + 1));
    },
  },
  read: {
    args: 'ID',
    help: 'a post or comment as the agent would see it; the start of an id is enough',
    choices: (bench) => [...bench.world.get(forum).items.keys()].slice(-IDS_OFFERED),
    run({ bench: { world, agent, period } }, start) {
      const c = period.contextOf();
      const reader = c.reader(agent.name);
      say(
        outcomeOf(c.read(reader, { name: 'get_content', args: { id: idStarting(world, start, 'read') } }), reader).text,
      );
    },
  },
  cost: { help: 'what has been spent here', run: ({ bench }) => say(costText(bench)) },
  ask: {
    args: 'QUESTION',
    help: 'interview the agent, off the record',
    async run({ bench, show }, question) {
      say((await bench.ask(question)) ?? 'It gave no usable answer in three tries.');
      if (bench.opening.settings.model === 'offline') show(paint('dim', RULE_BASED));
    },
  },
  save: {
    args: 'DIR',
    help: 'keep this branch as a run; a tick in progress is finished first',
    async run({ bench }, argument) {
      const dir = argument.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/)/, () => homedir());
      const { ticks, digest, status } = await bench.save(dir);
      say(`Saved ${counted(ticks, 'tick')} in ${dir}. Digest ${digest}`);
      if (status === 'paused') say(`To run the rest: ${command('resume', dir)}`);
    },
  },
};
