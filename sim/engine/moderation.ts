import { appealOf, complaint, type Exhibit } from '../../agents/officials/briefs.js';
import { sanctionText } from '../../agents/prompt/civic.js';
import { quoted } from '../../agents/prompt/quote.js';
import type { Ruling } from '../../runtime/protocol/civic-views.js';
import type { Network } from '../network/network.js';
import type { Sittings } from './sittings.js';

/** The rest wait for the next tick, so that a flood of flags cannot stall one. */
const CASES_A_TICK = 100;

function exhibitOf({ items, social, court, log }: Network, target: string): Exhibit {
  const [item, message] = [items.get(target), social.messages.get(target)];
  const author = item?.author ?? message?.agent ?? '';
  const standing = court
    .recordOf(author)
    .filter(({ ruling, outcome }) => outcome !== 'overturned' && ruling.target !== target);
  // As the public log has them: a reason that tells of a private message must not find its way into a public one.
  const record = standing.map(({ ruling }) => log.find(ruling.id) as Ruling);
  const writtenAt = item?.at ?? message?.at ?? 0;
  const later = log.amendments.filter(({ at }) => at >= writtenAt).map(({ provision }) => provision);
  if (!item) return { kind: 'private message', author, text: message?.body ?? '', record, later };
  if (item.kind === 'post') return { kind: 'post', author, text: `${item.title}\n\n${item.body}`, record, later };
  return { kind: 'comment', author, text: item.body, context: item.parent.body, record, later };
}

/** Hears the flags and appeals that wait. An appeal goes to another official, with a prompt of its own. */
export async function moderate(sittings: Sittings): Promise<void> {
  const { network } = sittings.tick.world;
  const { court } = network;
  const cases = [...court.waitingFlags].slice(0, CASES_A_TICK).map(([target, flags]) => {
    const exhibit = exhibitOf(network, target);
    const matter = complaint(
      exhibit,
      flags.map(({ reason }) => reason),
    );
    return { target, exhibit, sitting: sittings.open('moderator', `Moderator ${target.slice(0, 8)}`, matter) };
  });
  const appeals = [...court.waitingAppeals].slice(0, CASES_A_TICK).map(({ ruling, appeal }) => {
    // The Steward's own order is its own target: no content led to it.
    const exhibit = ruling.target === ruling.id ? undefined : exhibitOf(network, ruling.target);
    const matter = appealOf(exhibit, ruling, appeal?.statement ?? '');
    return { ruling, sitting: sittings.open('judge', `Appeals judge ${ruling.id.slice(0, 8)}`, matter) };
  });
  await sittings.consult([...cases, ...appeals].map(({ sitting }) => sitting));

  const { at, tick } = sittings;
  for (const { target, exhibit, sitting } of cases) {
    // Nobody is punished without a valid ruling.
    const found = sittings.close(sitting).give_ruling ?? {
      action: 'dismiss',
      reason: 'The moderator gave no valid ruling. The complaint can be made again.',
    };
    const secret = exhibit.kind === 'private message' && { private: true as const };
    const ruling: Ruling = {
      type: 'ruling',
      id: sittings.idFor('ruling', target),
      at,
      target,
      subject: exhibit.author,
      ...found,
      ...secret,
    };
    tick.record(ruling);
    if (ruling.action === 'dismiss') continue;
    const what = `Your ${exhibit.kind} ${quoted(exhibit.text, 80)} has earned ${sanctionText(ruling)}.`;
    sittings.notify(
      'the moderator',
      ruling.id,
      `${what} ${ruling.reason}\nYou can appeal ruling ${ruling.id} with file_appeal.`,
      ruling.subject,
    );
  }
  for (const { ruling, sitting } of appeals) {
    const found = sittings.close(sitting).give_verdict ?? {
      outcome: 'unheard',
      reason: 'The judge gave no valid verdict. The appeal can be filed again.',
    };
    const id = sittings.idFor('verdict', ruling.id);
    tick.record({
      type: 'verdict',
      id,
      at,
      ruling: ruling.id,
      subject: ruling.subject,
      ...found,
      ...(ruling.private && { private: true }),
    });
    sittings.notify(
      'the appeals judge',
      id,
      `You appealed ${sanctionText(ruling)}. The outcome: ${found.outcome}. ${found.reason}`,
      ruling.subject,
    );
  }
}
