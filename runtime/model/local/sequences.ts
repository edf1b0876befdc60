import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LlamaContext, LlamaContextSequence, Token } from 'node-llama-cpp';
import { sha256 } from '../../hash.js';
import { once } from '../../memo.js';

/** A shorter prefix is evaluated again sooner than it is copied. */
const WORTH_COPYING = 256;
/** Each takes as much disk as it takes of the context's memory, which is hundreds of megabytes. */
const MOST_PREFIXES = 4;

const scratch = once(() => {
  const dir = mkdtempSync(join(tmpdir(), 'stoa-prefixes-'));
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
  return dir;
});

const keptOf = (sequence: LlamaContextSequence, tokens: Token[]) =>
  sequence.compareContextTokens(tokens).firstDifferentIndex;

/** Lends a context's sequences to requests, so that as little as possible is evaluated twice. */
export class Sequences {
  /** The one that has been idle for longest is first. */
  private readonly idle: LlamaContextSequence[];
  private readonly waiting: { tokens: Token[]; lend(sequence: LlamaContextSequence): void }[] = [];
  /** The file of each prefix's state, once it is written. Sequences share nothing by themselves. */
  private readonly prefixes = new Map<string, Promise<string>>();
  private files = 0;

  constructor(
    context: LlamaContext,
    private readonly name: string,
  ) {
    this.idle = Array.from({ length: context.totalSequences }, () => context.getSequence());
  }

  /** `work` gets a sequence that holds the start of `tokens`, and how many tokens it had evaluated before. */
  async use<T>(
    tokens: Token[],
    shared: number,
    work: (sequence: LlamaContextSequence, meterBefore: number) => Promise<T>,
  ): Promise<T> {
    const sequence = await new Promise<LlamaContextSequence>((lend) => {
      this.waiting.push({ tokens, lend });
      // Not at once, so that the whole of a fan-out is there to choose from.
      setImmediate(() => this.lend());
    });
    try {
      const meterBefore = sequence.tokenMeter.usedInputTokens;
      if (shared >= WORTH_COPYING && keptOf(sequence, tokens) < shared)
        await this.prime(sequence, tokens.slice(0, shared));
      // The last token is always evaluated, since that gives the first of the reply.
      await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
      return await work(sequence, meterBefore);
    } finally {
      this.idle.push(sequence);
      setImmediate(() => this.lend());
    }
  }

  /** The pair with the most tokens in common goes first, so a session gets back the sequence of its last round. */
  private lend(): void {
    while (this.idle.length > 0 && this.waiting.length > 0) {
      const pairs = this.waiting.flatMap(({ tokens }, request) =>
        this.idle.map((each, sequence) => ({ request, sequence, kept: keptOf(each, tokens) })),
      );
      const best = pairs.reduce((most, pair) => (pair.kept > most.kept ? pair : most));
      const [sequence] = this.idle.splice(best.sequence, 1);
      if (sequence) this.waiting.splice(best.request, 1)[0]?.lend(sequence);
    }
  }

  private async prime(sequence: LlamaContextSequence, prefix: Token[]): Promise<void> {
    const key = sha256(prefix.join());
    const saved = this.prefixes.get(key);
    try {
      if (saved) return await sequence.loadStateFromFile(await saved, { acceptRisk: true });
      const saving = this.save(sequence, prefix);
      this.prefixes.set(key, saving);
      await saving;
    } catch {
      // With no room on the disk, or a file just evicted, the prefix is evaluated with the rest of the prompt.
    }
  }

  private async save(sequence: LlamaContextSequence, prefix: Token[]): Promise<string> {
    for (const [key, file] of [...this.prefixes].slice(0, 1 - MOST_PREFIXES)) {
      this.prefixes.delete(key);
      file.then(rmSync).catch(() => {});
    }
    const file = join(scratch(), `${this.name}-${this.files++}`);
    await sequence.adaptStateToTokens(prefix, false);
    await sequence.evaluateWithoutGeneratingNewTokens(prefix.slice(sequence.nextTokenIndex));
    await sequence.takeCheckpoint();
    await sequence.saveStateToFile(file);
    return file;
  }
}
