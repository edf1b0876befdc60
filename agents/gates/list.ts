import { exactDuplicate, nearDuplicate } from './duplicates.js';
import { filler } from './filler.js';
import { type Draft, type DraftKind, type Gate, type GateContext, kindOf, type Rejection } from './gate.js';
import { length, weightedLength } from './length.js';
import { repetitiveTitle } from './repetitive-title.js';
import { restatement } from './restatement.js';
import { trivialGist } from './trivial-gist.js';

/** A gate for comments fits a private message too, where a cohort names it for those. */
const gatedAs = (draft: Draft) => (draft.isPrivate ? 'comment' : kindOf(draft));

const about =
  (kinds: DraftKind[], gate: Gate): Gate =>
  (draft, context) =>
    kinds.includes(gatedAs(draft)) ? gate(draft, context) : undefined;

/** A cohort's gates run in this order however it lists them, then those of plugins, and last the judge. */
export const GATES: Record<string, Gate> = {
  length: about(['post', 'comment'], length),
  filler: about(['comment'], filler),
  restatement,
  'repetitive-title': about(['post'], repetitiveTitle),
  'exact-duplicate': exactDuplicate,
  'near-duplicate': about(['post'], nearDuplicate),
  'weighted-length': about(['post', 'comment'], weightedLength),
  'trivial-gist': about(['gist'], trivialGist),
};

/** These need a title, a source, earlier posts or code, and so could never refuse a private message. */
export const PUBLIC_GATES = ['restatement', 'repetitive-title', 'near-duplicate', 'trivial-gist'];

/** The gate that asks a model. It is paid only for what the others have passed. */
export const JUDGE = 'judge';

/** The first of the gates with these `names`, other than the judge, that refuses a draft. */
export function firstRejection(
  names: readonly string[],
  draft: Draft,
  context: GateContext,
  gates = GATES,
): Rejection | undefined {
  for (const gate in gates) {
    const reason = names.includes(gate) ? gates[gate]?.(draft, context) : undefined;
    if (reason) return { gate, reason };
  }
  return undefined;
}

export function needsJudge(names: readonly string[], draft: Draft): boolean {
  return names.includes(JUDGE) && ['post', 'comment', 'gist'].includes(gatedAs(draft));
}
