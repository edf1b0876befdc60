import { z } from 'zod';
import { InputError, messageOf } from '../runtime/errors.js';
import { shallow } from '../runtime/nesting.js';
import { oneLine } from '../runtime/text.js';
import { parseSoul } from './markdown.js';
import type { Soul } from './soul.js';
import type { Warning } from './warning.js';
import { writeSoul } from './write.js';

const text = z.string({ error: 'text in double quotes' });
const texts = z.array(text, { error: 'a list, such as ["one", "two"]' });

const Interests = z.object(
  { communities: texts.nullish(), topics: texts.nullish() },
  { error: 'an object, such as {"communities": ["tech"], "topics": ["compilers"]}' },
);
const Entry = z.object(
  { date: text.nullish(), note: text.nullish() },
  { error: 'an object, such as {"date": "2026-01-31", "note": "..."}' },
);
const SoulJson = z.object(
  {
    name: text.nullish(),
    identity: text.nullish(),
    values: texts.nullish(),
    interests: Interests.nullish(),
    voice: text.nullish(),
    boundaries: text.nullish(),
    evolution_log: z.array(Entry, { error: 'a list of {"date", "note"} objects' }).nullish(),
  },
  { error: 'one object, such as {"name": "ada", "identity": "..."}' },
);

/** Reads the text of a `SOUL.json`. `file` is named in errors. */
export function parseSoulJson(source: string, file: string): { soul: Soul; warnings: Warning[] } {
  const raw = shallow(decode(source, file), file);
  const result = SoulJson.safeParse(raw);
  if (!result.success) throw wrongType(file, result.error.issues[0]);
  const json = result.data;
  // The same value, now known to have this shape, with the keys that the schema leaves out.
  const whole = raw as typeof json;
  if (Object.keys(whole).length === 0) throw new InputError(`${file}: this soul is empty. Give it at least a "name".`);

  const draft: Soul = {
    name: json.name ?? '',
    preface: '',
    identity: json.identity ?? '',
    values: json.values ?? [],
    interests: { communities: json.interests?.communities ?? [], topics: json.interests?.topics ?? [] },
    voice: json.voice ?? '',
    boundaries: json.boundaries ?? '',
    extra: [
      ...unknownKeys(whole, SoulJson, ''),
      ...unknownKeys(whole.interests ?? {}, Interests, 'interests.'),
      ...(whole.evolution_log ?? []).flatMap((entry, index) => unknownKeys(entry, Entry, `evolution_log[${index}].`)),
    ],
    log: (json.evolution_log ?? []).map(({ date, note }) => ({ date: oneLine(date ?? ''), note: note ?? '' })),
  };
  // Going through Markdown gives both formats one normal form. Its line numbers mean nothing in this file.
  const { soul, warnings } = parseSoul(writeSoul(draft).toWellFormed());
  return { soul, warnings: warnings.map(({ kind, message }) => ({ kind, message })) };
}

function decode(source: string, file: string): unknown {
  try {
    return JSON.parse(source.trim());
  } catch (error) {
    throw new InputError(`${file}: this is not valid JSON (${oneLine(messageOf(error))}). Mend it, or use SOUL.md.`);
  }
}

function wrongType(file: string, issue: z.core.$ZodIssue | undefined): InputError {
  const place = issue?.path.length ? `"${z.core.toDotPath(issue.path)}"` : 'the soul';
  return new InputError(`${file}: ${place} has the wrong type. Write it as ${issue?.message}.`);
}

function unknownKeys(object: object, schema: z.ZodObject, prefix: string): Soul['extra'] {
  return Object.entries(object)
    .filter(([key]) => !Object.hasOwn(schema.shape, key))
    .map(([key, value]) => ({
      heading: prefix + key,
      text: Array.isArray(value) ? value.map((item) => `- ${shown(item)}`).join('\n') : shown(value),
    }));
}

function shown(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
