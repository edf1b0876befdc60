export type Ttl = '5m' | '1h';
export type CacheUse = { read: number; write5m: number; write1h: number };

/** A prompt from its start to the end of one block. */
export type Prefix = { key: string; tokens: number; position: number; mark?: Ttl };

/** What a request reads and writes. Others see its writes only after `publish`. */
export type Lookup = { use: CacheUse; publish(): void };

export const NO_CACHE: Lookup = { use: { read: 0, write5m: 0, write1h: 0 }, publish() {} };

const LIFETIME = { '5m': 300_000, '1h': 3_600_000 };
const LOOK_BACK = 20;

export class PromptCache {
  #entries = new Map<string, { lifetime: number; expires: number }>();
  #advanced = 0;

  advance(ms: number) {
    this.#advanced += ms;
  }

  /** Anthropic's scheme: entries exist only at breakpoints, and writing them costs extra. */
  atBreakpoints(prefixes: Prefix[], minTokens: number): Lookup {
    const now = this.#now();
    const marks = prefixes.filter((prefix) => prefix.mark && prefix.tokens >= minTokens);
    let read = 0;
    for (const mark of marks) {
      const hit = prefixes
        .slice(0, prefixes.indexOf(mark) + 1)
        .findLast((prefix) => mark.position - prefix.position < LOOK_BACK && this.#renew(prefix.key, now));
      read = Math.max(read, hit?.tokens ?? 0);
    }
    const endOf1h = Math.max(read, marks.findLast(({ mark }) => mark === '1h')?.tokens ?? 0);
    const endOf5m = Math.max(endOf1h, marks.at(-1)?.tokens ?? 0);
    return {
      use: { read, write1h: endOf1h - read, write5m: endOf5m - endOf1h },
      publish: () => {
        // Only a paid write earns the longer lifetime.
        for (const { key, tokens, mark = '5m' } of marks) this.#write(key, tokens > read ? mark : '5m', now);
      },
    };
  }

  /** The chat-completions scheme: every block boundary is an entry, written free of charge. */
  automatic(prefixes: Prefix[]): Lookup {
    const now = this.#now();
    const read = prefixes.findLast(({ key }) => this.#renew(key, now))?.tokens ?? 0;
    return {
      use: { read, write5m: 0, write1h: 0 },
      publish: () => {
        for (const { key } of prefixes) this.#write(key, '5m', now);
      },
    };
  }

  #now() {
    return Date.now() + this.#advanced;
  }

  #renew(key: string, now: number): boolean {
    const entry = this.#entries.get(key);
    if (!entry || entry.expires <= now) return false;
    entry.expires = now + entry.lifetime;
    return true;
  }

  #write(key: string, ttl: Ttl, requestStart: number) {
    const lifetime = LIFETIME[ttl];
    const expires = requestStart + lifetime;
    if (expires > (this.#entries.get(key)?.expires ?? 0)) this.#entries.set(key, { lifetime, expires });
  }
}
