import { keywordsOf, overlap } from '../../runtime/keywords.js';
import { drawOf } from '../../runtime/random.js';
import { DISPUTES } from './disputes.js';
import type { Mind } from './mind.js';
import { barredLines, bullets } from './reading.js';

/** Answers with what its memory and values have on the words of the question. */
export function answerQuestion({ desk, persona }: Mind, request: string): string {
  const [lead = '', question] = [
    request.slice(0, request.indexOf('\n')),
    barredLines(request)
      .map((line) => `\n| ${line}`)
      .join(''),
  ];
  const [, least, most] = /number from (-?\d+) to (-?\d+)/.exec(lead) ?? [];
  const choices = [...lead.matchAll(/"([^"]*)"/g)].map((match) => match[1] ?? '');
  // A leaning of its own on each question, raised by the agreement that it remembers.
  const [agreed = 0, differed = 0] = [/agreed [1-9]/g, /differed [1-9]/g].map(
    (pattern) => desk.memory.match(pattern)?.length ?? 0,
  );
  const leaning = (drawOf('leaning', desk.name, question) + (agreed + 0.5) / (agreed + differed + 1)) / 2;
  if (most) return String(Number(least) + Math.floor(leaning * (Number(most) - Number(least) + 1)));
  if (choices.length > 0) return choices[Math.floor(leaning * choices.length)] ?? '';

  const asked = keywordsOf(question);
  const fit = (text: string) => overlap(asked, keywordsOf(text));
  const best = <T>(items: T[], textOf: (item: T) => string) =>
    items.reduce<T | undefined>(
      (most, item) => (fit(textOf(item)) >= Math.max(1, most ? fit(textOf(most)) : 0) ? item : most),
      undefined,
    );

  const notes = bullets(desk.memory).map((line) => line.slice(2));
  const note = best(notes, String) ?? notes.at(-1);
  const dispute = best(DISPUTES, ({ name, sides }) => `${name} ${sides.flatMap(({ cues }) => cues).join(' ')}`);
  const value = best(persona.values, String) ?? persona.values[0];
  return [
    dispute
      ? `I hold that ${persona.sideOf(dispute).stance}.`
      : `Mostly I think about ${persona.topics.slice(0, 2).join(' and ')}.`,
    value && `What I go by: ${value}`,
    note ? `From my notes: ${note}` : 'I have no notes yet.',
  ]
    .filter(Boolean)
    .join('\n');
}
