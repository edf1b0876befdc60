import { grouped } from '../text.js';
import type { Flaw } from './flaws.js';
import { bytesOf } from './prices.js';
import { hashOf, type ModelRequest } from './request.js';

/** No server has so small a context. A lower count is made up, and says nothing. */
const LEAST_CONTEXT = 1024;
const SAME_IN_A_ROW = 4;
const REMEMBERED = 10_000;

/** A word is at least one token. */
function wordsIn({ prefix, turns }: ModelRequest): number {
  const texts = turns.flatMap(({ content }) =>
    typeof content === 'string' ? content : content.map((part) => ('text' in part ? part.text : '')),
  );
  return [prefix.system, ...texts].join(' ').match(/\S+/g)?.length ?? 0;
}

/** Tells from the token counts that a server reports whether it has read less than it was sent. */
export class TruncationWatch {
  private readonly earlier = new Map<string, { tokens: number; words: number; schemaSize: number }>();
  private same = { tokens: 0, sizes: [] as number[] };

  check(request: ModelRequest, tokens: number): Flaw | undefined {
    // Claude refuses a prompt that is too long, through whichever gateway it is reached.
    if (tokens < LEAST_CONTEXT || request.settings.model.startsWith('anthropic/claude-')) return undefined;
    const words = wordsIn(request);
    const counted = `it counted ${grouped(tokens)} tokens`;
    const schemaSize = JSON.stringify(request.schema ?? '').length;
    const before = this.parentOf(request, schemaSize);
    if (this.earlier.size === REMEMBERED) this.earlier.clear();
    this.earlier.set(keyOf(request, 0), { tokens, words, schemaSize });
    if (tokens !== this.same.tokens) this.same = { tokens, sizes: [] };
    const { sizes } = this.same;
    const size = bytesOf(request);
    if (sizes.every((other) => Math.abs(other - size) > 20)) sizes.push(size);

    if (tokens < words) return { kind: 'truncated', said: `${counted} in a prompt of ${grouped(words)} words` };
    if (before && tokens - before.tokens < (words - before.words) / 2)
      return {
        kind: 'truncated',
        said: `${counted} in a conversation that had ${grouped(before.tokens)} a turn before`,
      };
    if (sizes.length >= SAME_IN_A_ROW)
      return { kind: 'truncated', said: `${counted} in each of ${sizes.length} prompts of different lengths` };
    return undefined;
  }

  /**
   * An earlier request that this one extends in every way, and so must outnumber in tokens. A template may rightly drop
   * earlier thinking, and a server may count the schema as input, so neither thinking nor a shorter schema will do.
   */
  private parentOf(request: ModelRequest, schemaSize: number) {
    const thinks = request.turns.some(
      (turn) => turn.role === 'assistant' && turn.content.some(({ type }) => type === 'opaque'),
    );
    const parents = thinks ? [] : [1, 2, 3].map((back) => this.earlier.get(keyOf(request, back)));
    return parents.find((parent) => parent && parent.schemaSize <= schemaSize);
  }
}

function keyOf({ settings, prefix, turns }: ModelRequest, back: number): string {
  return hashOf({ settings, prefix, turns: turns.slice(0, Math.max(0, turns.length - back)) });
}
