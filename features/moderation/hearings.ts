// The end of a tick for moderation: each waiting flag and appeal goes before an official.
import { type Context, type FeatureEvent, idOf, quoted, type Sitting } from '../../agents/kit/index.js';
import { content } from '../content/index.js';
import { messages, notice } from '../messages/index.js';
import { inPublic, type Ruling, sanctionText, type Verdict } from './entries.js';
import { appealsJudge, type Exhibit, moderator } from './offices.js';
import { MODERATION } from './state.js';
import { say } from './wording.js';

/** The rest wait for the next tick, so that a flood of flags cannot stall one. */
const CASES_A_TICK = 100;
const RECORD_SHOWN = 10;

/** The id of what an official makes of a matter in this tick. */
export const idFor = (c: Context, purpose: string, matter: string) => idOf(c.seed, purpose, c.tick, matter);

function exhibitOf(c: Context, target: string): Exhibit {
  const [item, message] = [c.get(content).items.get(target), c.get(messages).messages.get(target)];
  const author = item?.author ?? message?.agent ?? '';
  const state = c.get(MODERATION);
  const standing = state
    .recordOf(author)
    .filter(({ ruling, outcome }) => outcome !== 'overturned' && ruling.target !== target);
  const record = standing.slice(-RECORD_SHOWN).map(({ ruling }) => inPublic(ruling, c));
  const later = state.amendments
    .filter(({ at }) => at >= (item?.at ?? message?.at ?? 0))
    .map(({ provision }) => provision);
  if (!item) return { kind: 'message', author, text: message?.body ?? '', record, later };
  if (item.kind === 'post')
    return { kind: 'post', author, text: [item.title, item.body].filter(Boolean).join('\n\n'), record, later };
  return { kind: 'comment', author, text: item.body, context: item.parent.body, record, later };
}

/** Hears the flags and appeals that wait. An appeal goes to another official, with a prompt of its own. */
export function* hearCases(c: Context): Generator<FeatureEvent | Sitting[]> {
  const { at } = c;
  const { waitingFlags, waitingAppeals } = c.get(MODERATION);
  const cases = [...waitingFlags].slice(0, CASES_A_TICK).map(([target, flags]) => {
    const facts = { exhibit: exhibitOf(c, target), reasons: flags.map(({ reason }) => reason) };
    return { target, exhibit: facts.exhibit, sitting: c.sit(`Moderator ${target.slice(0, 8)}`, moderator, facts) };
  });
  const appeals = [...waitingAppeals].slice(0, CASES_A_TICK).map(({ ruling, appeal }) => {
    // The Steward's own order is its own target: no content led to it.
    const exhibit = ruling.target === ruling.id ? undefined : exhibitOf(c, ruling.target);
    const facts = { exhibit, ruling, statement: appeal?.statement ?? '' };
    return { ruling, sitting: c.sit(`Appeals judge ${ruling.id.slice(0, 8)}`, appealsJudge, facts) };
  });
  yield [...cases, ...appeals].map(({ sitting }) => sitting);

  for (const { target, exhibit, sitting } of cases) {
    yield sitting.close();
    // Nobody is punished without a valid ruling.
    const found = sitting.findings.ruling ?? { action: 'dismiss', reason: say.noRuling(c) };
    const [id, subject] = [idFor(c, 'ruling', target), exhibit.author];
    const ruling: Ruling = {
      type: 'ruling',
      id,
      at,
      target,
      subject,
      ...found,
      ...(exhibit.kind === 'message' && { private: true }),
    };
    yield ruling;
    if (ruling.action === 'dismiss') continue;
    const to = c.reader(subject);
    const slots = { kind: say[exhibit.kind](to), text: quoted(exhibit.text, 80), sanction: sanctionText(ruling, to) };
    yield notice(
      c,
      idFor(c, 'notice', id),
      say.rulingNotice(to, { ...slots, reason: ruling.reason, id }),
      subject,
      say.moderator(to),
    );
  }
  for (const { ruling, sitting } of appeals) {
    yield sitting.close();
    const { outcome, reason } = sitting.findings.reviewing ?? { outcome: 'unheard' as const, reason: say.noVerdict(c) };
    const [id, { subject }] = [idFor(c, 'verdict', ruling.id), ruling];
    const verdict: Verdict = {
      type: 'verdict',
      id,
      at,
      ruling: ruling.id,
      subject,
      outcome,
      reason,
      ...(ruling.private && { private: true }),
    };
    yield verdict;
    const to = c.reader(subject);
    const body = say.verdictNotice(to, { sanction: sanctionText(ruling, to), outcome: say[outcome](to), reason });
    yield notice(c, idFor(c, 'notice', id), body, subject, say.appealsJudge(to));
  }
}
