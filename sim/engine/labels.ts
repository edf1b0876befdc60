import { coding } from '../../agents/interview.js';
import type { Coding } from '../../agents/kit/events.js';
import { answerAt } from '../../agents/offline/interview.js';
import { replyOf } from '../../agents/offline/views.js';
import { textHash } from '../../runtime/hash.js';
import { perObject } from '../../runtime/memo.js';
import type { Gateway } from '../../runtime/model/gateway.js';
import { drawOf } from '../../runtime/random.js';
import { wholeText } from '../../runtime/text.js';
import type { Worded } from '../../runtime/wording.js';
import type { Label } from '../scenarios/outcome-fields.js';
import { coderOf, isRankedBy, type Scenario, settingsOf } from '../scenarios/scenario.js';
import { answerAll, Inquiry } from './asking.js';
import type { Period } from './period.js';
import { codingKey, type World } from './world.js';

/** Has each label's coder code its texts, all in one fan-out. A text that comes twice is coded once. */
export async function codeTexts(
  gateway: Gateway,
  tick: number,
  work: [Label, string[]][],
  coders: Pick<Scenario, 'cohorts'> & Worded,
): Promise<Coding[]> {
  const all = work.flatMap(([label, texts]) => {
    const settings = settingsOf(coderOf(coders, label));
    return [...new Set(texts)].map((text) => ({
      about: { label: label.name, text: textHash(text) },
      inquiry: new Inquiry(
        // Its name holds a space, as an official's does.
        `Coder ${textHash(text).slice(0, 8)}`,
        { purpose: `label-${label.name}` },
        coding(settings, text, label, coders),
        ({ request }) => replyOf(answerAt(drawOf('coder', label.question, text), label) ?? '', request),
      ),
    }));
  });
  await answerAll(
    gateway,
    tick,
    all.map(({ inquiry }) => inquiry),
  );
  return all.map(({ about, inquiry }) => ({ ...about, ...inquiry.response }));
}

const sorted = perObject((scenario: Scenario) => {
  const { labels = [] } = scenario;
  const ranking = labels.filter((label) => isRankedBy(scenario, label));
  return { ranking, others: labels.filter((label) => !ranking.includes(label)) };
});

function code({ gateway, platform: { scenario, wording } }: Period, tick: number, work: [Label, string[]][]) {
  return codeTexts(gateway, tick, work, { cohorts: scenario.cohorts, wording });
}

/** How many posts each label has been through. It only saves time. */
const progressOf = perObject((_: World) => new Map<string, number>());

/** Journals a coding of each new post, for the labels that formulas name. */
export async function labelForRanking(period: Period): Promise<void> {
  const { world, platform, tick } = period;
  const { ranking } = sorted(platform.scenario);
  const owner = ranking.length > 0 && platform.features.find(({ ranks }) => ranks);
  if (!owner) return;
  const [posts, progress] = [owner.ranks?.(period.contextOf(owner.name)) ?? [], progressOf(world)];
  const work = ranking.map((label): [Label, string[]] => {
    const texts = posts.slice(progress.get(label.name) ?? 0).map(wholeText);
    return [label, texts.filter((text) => !world.codings.has(codingKey({ label: label.name, text: textHash(text) })))];
  });
  const count = posts.length;
  for (const each of await code(period, tick, work)) period.record({ type: 'labelled', ...each });
  for (const { name } of ranking) progress.set(name, count);
}

/** Codes, for all other labels, what the tick before the period's brought. `of` is as a label has it. */
export function labelOffRecord(period: Period, texts: { of: string; text: string }[]): Promise<Coding[]> {
  const work = sorted(period.platform.scenario).others.map((label): [Label, string[]] => [
    label,
    texts.filter(({ of }) => of === label.of).map(({ text }) => text),
  ]);
  return code(period, period.tick - 1, work);
}

export function labelOf({ world, platform }: Period, label: string, text: string): number | string | undefined {
  const found = world.codings.get(codingKey({ label, text: textHash(text) }));
  const isScale = platform.scenario.labels?.find(({ name }) => name === label)?.scale;
  return (isScale ? found?.value : found?.answer) ?? undefined;
}
