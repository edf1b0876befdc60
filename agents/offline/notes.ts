import { clip } from '../../runtime/text.js';
import { inert } from '../prompt/quote.js';

const PEOPLE = '### Agents I know';
const DIARY = '### Lately';
const MOST_PEOPLE = 12;
const MOST_DAYS = 8;
/** Of a memory that another model wrote. It stays under the size limit, and over a quarter of it. */
const INHERITED = { words: 1200, characters: 12_000 };

/** By name. Above zero for an agent with whom it has mostly agreed. */
export function regardsIn(memory: string): Map<string, number> {
  const regards = new Map<string, number>();
  for (const [, name = '', agreed, differed] of memory.matchAll(/\n- (\S+): agreed (\d+), differed (\d+)/g)) {
    if (!regards.has(name)) regards.set(name, Number(agreed) - Number(differed));
  }
  return regards;
}

export function bullets(text: string): string[] {
  return text.split('\n').filter((line) => line.startsWith('- '));
}

/** The bullets under one of the headings that this model writes into a memory. */
function listUnder(heading: string, memory: string): string[] {
  return bullets(memory.split(`${heading}\n`, 2)[1]?.split('\n#', 1)[0] ?? '');
}

function inherited(memory: string): string {
  const own = [memory.indexOf(PEOPLE), memory.indexOf(DIARY)].filter((at) => at >= 0);
  const text = inert(memory.slice(0, Math.min(memory.length, ...own)))
    .trimStart()
    .replace(/^# .*\n?/, '');
  const kept = text.split(/(?<=\s)(?=\S)/, INHERITED.words).join('');
  // Its headings could be taken for those of a soul.
  return clip(kept.replace(/^#+ +(.*)$/gm, '($1)'), INHERITED.characters).trim();
}

/** The memory after a session: whatever was there before, then whom it has met and what it has done. */
export function rewriteMemory(memory: string, meetings: { name: string; agreed: boolean }[], entry: string): string {
  const people = new Map<string, [number, number]>();
  for (const line of listUnder(PEOPLE, memory)) {
    const [, name, agreed, differed] = /^- (\S+): agreed (\d+), differed (\d+)/.exec(line) ?? [];
    if (name) people.set(name, [Number(agreed), Number(differed)]);
  }
  for (const { name, agreed } of meetings) {
    const [yes, no] = people.get(name) ?? [0, 0];
    people.delete(name);
    people.set(name, agreed ? [yes + 1, no] : [yes, no + 1]);
  }
  const known = [...people].slice(-MOST_PEOPLE).map(([name, [yes, no]]) => `- ${name}: agreed ${yes}, differed ${no}`);
  const diary = [...listUnder(DIARY, memory), `- ${entry}`].slice(-MOST_DAYS);
  return [inherited(memory), known.length > 0 && `${PEOPLE}\n\n${known.join('\n')}`, `${DIARY}\n\n${diary.join('\n')}`]
    .filter(Boolean)
    .join('\n\n');
}
