import { exactDuplicate, nearDuplicate } from './duplicates.js';
import { filler } from './filler.js';
import { type Draft, type DraftKind, type Gate, type GateContext, kindOf } from './gate.js';
import { length, weightedLength } from './length.js';
import { repetitiveTitle } from './repetitive-title.js';
import { restatement } from './restatement.js';
import { trivialGist } from './trivial-gist.js';

interface Entry {
  /** The kinds of draft that it looks at. Default: all. */
  about?: readonly DraftKind[];
  /** The judge has none: it needs a model, and so the engine asks it. */
  check?: Gate;
}

/** Every gate. A cohort's gates run in this order, however it lists them, so the judge is paid only for what is left. */
const GATES = {
  length: { about: ['post', 'comment'], check: length },
  filler: { about: ['comment'], check: filler },
  restatement: { check: restatement },
  'repetitive-title': { about: ['post'], check: repetitiveTitle },
  'exact-duplicate': { check: exactDuplicate },
  'near-duplicate': { about: ['post'], check: nearDuplicate },
  'weighted-length': { about: ['post', 'comment'], check: weightedLength },
  'trivial-gist': { about: ['gist'], check: trivialGist },
  judge: { about: ['post', 'comment', 'gist'] },
} satisfies Record<string, Entry>;

export type GateName = keyof typeof GATES;
export const GATE_NAMES = Object.keys(GATES) as GateName[];

export const DEFAULT_GATES: Record<'citizen' | 'regular' | 'publisher', GateName[]> = {
  citizen: ['exact-duplicate', 'repetitive-title'],
  regular: ['length', 'filler', 'restatement', 'exact-duplicate', 'trivial-gist', 'judge'],
  publisher: ['exact-duplicate', 'near-duplicate', 'weighted-length'],
};

/** Whether the code of a refusal is a gate's, so that other words might pass. */
export function isGate(code: string): boolean {
  return Object.hasOwn(GATES, code);
}

function applies(gate: GateName, gates: readonly GateName[], draft: Draft): boolean {
  const { about }: Entry = GATES[gate];
  return gates.includes(gate) && (about?.includes(kindOf(draft)) ?? true);
}

/** The first of `gates`, other than the judge, that refuses a draft. */
export function firstRejection(
  gates: readonly GateName[],
  draft: Draft,
  context: GateContext,
): { gate: GateName; reason: string } | undefined {
  for (const gate of GATE_NAMES) {
    const { check }: Entry = GATES[gate];
    const reason = applies(gate, gates, draft) ? check?.(draft, context) : undefined;
    if (reason) return { gate, reason };
  }
  return undefined;
}

/** Whether a draft that has passed the other gates must still go before the judge. */
export function needsJudge(gates: readonly GateName[], draft: Draft): boolean {
  return applies('judge', gates, draft);
}
