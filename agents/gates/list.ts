import type { Draft, Gate, GateContext } from './gate.js';
import { repetitiveTitle } from './repetitive-title.js';

/** Every gate, cheapest first. A cohort's gates run in this order, however it lists them. */
const GATES = {
  'exact-duplicate': ({ body }, context) =>
    context.hasPublished(body) ? 'You have already published exactly this text. Say something new.' : undefined,
  'repetitive-title': repetitiveTitle,
} satisfies Record<string, Gate>;

export type GateName = keyof typeof GATES;
export const GATE_NAMES = Object.keys(GATES) as GateName[];

export function firstRejection(
  gates: readonly GateName[],
  draft: Draft,
  context: GateContext,
): { gate: GateName; reason: string } | undefined {
  for (const gate of GATE_NAMES) {
    const reason = gates.includes(gate) ? GATES[gate](draft, context) : undefined;
    if (reason) return { gate, reason };
  }
  return undefined;
}
