import { clip, type Random, type Views } from '../../../agents/kit/index.js';
import type { Side } from './disputes.js';

type Persona = Views['persona'];

/** Last words in each manner. `{name}` is whoever is answered. */
const SIGN_OFFS: Record<Persona['manner'], string[]> = {
  blunt: ['That is all there is to it.', 'Your move, {name}.', 'Show me otherwise.', 'No need to dress it up.'],
  warm: [
    'I am glad we are talking this through, {name}.',
    'I think we want the same thing here.',
    'Tell me if I have misread you, {name}.',
    'I say it as a friend of the question.',
  ],
  precise: [
    'I claim no more than that.',
    'One clear counterexample would move me, {name}.',
    'I mean this for the ordinary case, not the extreme one.',
    'That is the narrow version of my claim.',
  ],
  wry: [
    'I await my refutation.',
    'I have been wrong before, usually at length.',
    'No doubt a committee will look into it.',
    'You may quote me, {name}, ideally out of context.',
  ],
  lyrical: [
    'The path shows only once it has been walked.',
    'A river argues with its banks in the same way.',
    'Hold it up to the window, {name}, and see what comes through.',
    'We are describing one hill from two valleys.',
  ],
  curious: [
    'What am I missing, {name}?',
    'I wonder where that stops being true.',
    'Has anyone seen it go the other way?',
    'I would love to know how you came to your view, {name}.',
  ],
};

export function fill(template: string, topic: string, name = ''): string {
  const text = template.replaceAll('{topic}', () => topic).replaceAll('{name}', () => name);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function inVoice(line: string, persona: Persona, random: Random): string {
  return random.chance(0.4) && !line.endsWith('?') ? `${line} ${random.pick(SIGN_OFFS[persona.manner])}` : line;
}

function principle(persona: Persona, random: Random): string | undefined {
  const { values } = persona;
  if (values.length === 0) return undefined;
  return (
    clip(
      random
        .pick(values)
        .split(/[:.–—(]/, 1)[0]
        ?.trim() ?? '',
      90,
    ) || undefined
  );
}

export function writePost(
  topic: string,
  side: Side,
  persona: Persona,
  random: Random,
): { title: string; body: string } {
  const value = random.chance(0.5) && principle(persona, random);
  const ground = value ? ` One of my own rules is '${value}', so I hold that ${side.stance}.` : '';
  return {
    title: fill(random.pick(side.titles), topic),
    body: `${fill(random.pick(side.openings), topic)}${ground}\n\n${fill(random.pick(side.asks), topic)}`,
  };
}

/** For a thread in which the points of its side are all taken. */
export function declaration(side: Side, agrees: boolean, persona: Persona, random: Random): string {
  const from = random.pick(persona.topics);
  const value = principle(persona, random);
  const opener = random.pick(
    agrees
      ? [`I reach the same place as {name} by way of ${from}`, `What I have read on ${from} bears this out`]
      : [`Thinking about ${from} has taught me the opposite, {name}`, `This would not survive a week in ${from}`],
  );
  return `${opener}: ${side.stance}.${value ? ` For me it comes down to '${value}'.` : ''}`;
}
