// The text of docs/commands.md, drawn from the built command line.
import { program } from '../dist/cli/program.js';

const cell = (text) => text.replaceAll('|', '\\|');
const flagTable = (options) =>
  [
    '| Flag | Meaning |',
    '| --- | --- |',
    ...options.map(({ flags, description }) => `| \`${flags}\` | ${cell(description)} |`),
  ].join('\n');
const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const keyOf = ({ flags, description }) => `${flags} ${description}`;

export function commandsText() {
  const commands = leavesOf(program());
  const flagsOf = (name) => commands.find((each) => each.name() === name).options;
  const isIn = (options) => (option) => options.some((each) => keyOf(each) === keyOf(option));
  const sharedBy = (one, other) => flagsOf(one).filter(isIn(flagsOf(other)));
  const provider = sharedBy('repl', 'fork');
  const groups = {
    'provider flags': provider,
    'scenario flags': sharedBy('repl', 'run').filter((option) => !isIn(provider)(option)),
  };
  const sections = commands.map((command) => {
    const taken = Object.entries(groups).filter(([, group]) => group.every(isIn(command.options)));
    const own = command.options.filter(
      (option) => option.long !== '--json' && !taken.some(([, group]) => isIn(group)(option)),
    );
    const args = command.registeredArguments.map((each) => (each.required ? ` <${each.name()}>` : ` [${each.name()}]`));
    const links = taken.map(([name]) => `the [${name}](#${name.replace(' ', '-')})`).join(' and ');
    const about = `${command.description().replace(/^./, (first) => first.toUpperCase())}.${links && ` It takes ${links}.`}`;
    return [`## \`${nameOf(command)}${args.join('')}\``, about, ...(own.length > 0 ? [flagTable(own)] : [])].join(
      '\n\n',
    );
  });
  const lacking = commands
    .filter(({ options }) => !options.some(({ long }) => long === '--json'))
    .map((each) => `\`${each.name()}\``);
  return `${[
    '# Commands',
    '`npm run generate` writes this page from the definitions behind `stoa --help`.',
    `Exit status: 0 done; 1 a check failed; 2 bad input; 3 paused, with the command that goes on. All but ${lacking.join(' and ')} take \`--json\`, and then print one JSON object and nothing else.`,
    ...sections,
    ...Object.entries(groups).map(
      ([name, group]) => `## ${name.replace(/^./, (first) => first.toUpperCase())}\n\n${flagTable(group)}`,
    ),
  ].join('\n\n')}\n`;
}
