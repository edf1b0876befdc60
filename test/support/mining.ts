import { join } from 'node:path';
import { mine, readMining } from '../../study/index.js';
import { folder } from './runs.js';

export const INTERVIEW = `# Interview
Date: 2026-03-04

Ben: What do you do when a release is late?
Ada: I never ship on a Friday, because I have been burnt twice.
I would rather miss the date than skip the tests.
Ada: In general, software is harder than it looks.
Ben: I always ship on Fridays myself.
`;

/** `count` lines of Ada's, each with its own number and each worth keeping. */
export function sayings(count: number) {
  return Array.from({ length: count }, (_, at) => `Ada: I always keep rule ${at + 1} because it has saved me.\n`).join(
    '',
  );
}

/** A folder of sources and an output folder. `dig` mines the one into the other, and adds what that run recorded. */
export function pit(files = { 'talk.md': INTERVIEW }) {
  const [source, out] = [folder(files), join(folder(), 'mined')];
  const dig = async (options = {}, sources = source) => {
    const notices = [];
    const result = await mine(sources, { subject: 'Ada', out, onNotice: (it) => notices.push(it), ...options });
    const { atoms } = readMining(out).at(-1);
    const quotes = atoms.map(({ source_ref, text }) => `${source_ref.replace(/^.*[\\/]/, '')} ${text}`);
    return { ...result, atoms, quotes, notices: notices.join('\n') };
  };
  return { source, out, dig };
}

/** The numbered passages or atoms of a request. */
export function entriesIn(text: string) {
  return [...text.matchAll(/^## (\d+)\..*\n\| (.*)/gm)].map(([, number, words]) => ({ number: Number(number), words }));
}

const EAGER = {
  report_atoms: (text) => ({ atoms: entriesIn(text).map(({ number, words }) => ({ passage: number, quote: words })) }),
  score_atoms: (text) => ({ scores: entriesIn(text).map(({ number }) => ({ atom: number, score: 1 })) }),
  judge_atoms: (text) => ({ verdicts: entriesIn(text).map(({ number }) => ({ atom: number, about_subject: true })) }),
  report_gap: () => ({}),
};

/** Options for a model that quotes every passage and scores everything 1, but for the tools in `answers`. */
export function eager(answers = {}) {
  const asked = [];
  const complete = async ({ prefix, turns }) => {
    const [{ name }, { content: text }] = [prefix.tools[0], turns[0]];
    asked.push({ name, text: `${prefix.system}\n${text}` });
    const input = { ...EAGER, ...answers }[name](text);
    return { reply: { stop: 'end', content: input ? [{ type: 'call', id: 'c', name, input }] : [] } };
  };
  return { asked, options: { model: 'eager', models: { eager: { complete } } } };
}

/** The same model, as a script for the strict server. */
export function eagerScript({ body, turns }) {
  const name = body.tools[0].name ?? body.tools[0].function.name;
  return { content: [{ type: 'tool_use', name, input: EAGER[name](turns[0].text) }] };
}
