import type { Context } from '../../agents/kit/index.js';
import { perObject } from '../../runtime/memo.js';
import { FORUM } from './state.js';

/** A value that readers with the same wording share, until an event is recorded or the time moves. */
export function perMoment<Value>(make: (c: Context) => Value): (c: Context) => Value {
  const keptFor = perObject((_: object) => ({ version: Symbol(), at: 0, values: new Map<unknown, Value>() }));
  return (c) => {
    const kept = keptFor(c.get(FORUM));
    if (kept.version !== c.version || kept.at !== c.at)
      Object.assign(kept, { version: c.version, at: c.at, values: new Map() });
    const value = kept.values.get(c.wording) ?? make(c);
    kept.values.set(c.wording, value);
    return value;
  };
}
