import { extname } from 'node:path';
import { InputError } from '../../runtime/errors.js';
import { plainName } from '../../runtime/table.js';
import { clip, grouped } from '../../runtime/text.js';
import { parseSoul } from '../markdown.js';
import { safeName } from '../names.js';
import type { Character, Soul } from '../soul.js';
import type { Warning } from '../warning.js';
import { writeSoul } from '../write.js';
import { KEYS, labelled, type Row } from './fields.js';
import { jsonLineRows, jsonRows } from './json-rows.js';
import { type Profile, profileOf } from './profile.js';
import { tableRows } from './table-rows.js';

const READERS: Record<string, (text: string, file: string) => Row[]> = {
  '.csv': tableRows,
  '.tsv': tableRows,
  '.txt': tableRows,
  '.json': jsonRows,
  '.jsonl': jsonLineRows,
  '.ndjson': jsonLineRows,
};

export function isProfileFile(name: string): boolean {
  return Object.hasOwn(READERS, extname(name).toLowerCase());
}

export type Imported = Character & { place: string; warnings: Warning[] };

function listed(items: string[]): string {
  const shown = items.slice(0, 5).map((item) => `"${clip(item, 40)}"`);
  return shown.join(', ') + (items.length > shown.length ? ` and ${grouped(items.length - shown.length)} more` : '');
}

function checkKeys(rows: Row[], file: string): void {
  if (rows.length === 0) throw new InputError(`${file}: no profiles here. Add one for each agent.`);
  const labels = [...new Set(rows.flatMap(({ fields }) => fields.map(([label]) => label)))];
  const has = (keys: string[]) => labels.some((label) => keys.includes(plainName(label)));
  const missing = [...(has(KEYS.name) ? [] : ['name']), ...(has(KEYS.identity) ? [] : ['description'])];
  if (missing.length === 0) return;
  throw new InputError(
    `${file}: the profiles have no "${missing.join('" and no "')}", only ${listed(labels) || 'nothing'}. Rename or add a column or key.`,
  );
}

/** A name that is fine as it stands is claimed first, so that numbering or tidying another cannot take it away. */
function namesOf(profiles: Profile[], unique: (name: string) => string): string[] {
  const seen = new Set<string>();
  const fine = profiles.map(({ name }) => {
    if (safeName(name) !== name || seen.has(name.toLowerCase())) return undefined;
    seen.add(name.toLowerCase());
    return unique(name);
  });
  return profiles.map(({ name }, index) => fine[index] ?? unique(safeName(name)));
}

function soulOf({ soul: { human, ...parts }, details, row }: Profile, name: string): Soul {
  const text = labelled(
    details.filter(([key, value]) => !(KEYS.name.includes(plainName(key)) && String(value).trim() === name)),
    row.place,
  );
  const draft = { name, preface: '', ...parts, extra: text ? [{ heading: 'Profile', text }] : [], log: [] };
  // Going through Markdown gives the soul that its written file will give.
  return { ...parseSoul(writeSoul(draft).toWellFormed().replaceAll('\0', '\ufffd')).soul, human };
}

function followsOf(profile: Profile, name: string, names: string[], byName: Map<string, string>) {
  const targets = [
    // pandas prints whole numbers as 1.0 once a column has had a gap.
    ...profile.followedRows.map((id) => ({ id, to: /^\d+(?:\.0+)?$/.test(id) ? names[Number(id)] : undefined })),
    ...profile.followedNames.map((id) => ({ id, to: byName.get(safeName(id).toLowerCase()) })),
  ];
  const strangers = targets.filter(({ to }) => to === undefined).map(({ id }) => id);
  const warnings: Warning[] = [];
  if (targets.some(({ to }) => to === name)) {
    warnings.push({ kind: 'with a self-follow', message: `${name} follows itself. That follow is left out.` });
  }
  if (strangers.length > 0) {
    const ids = profile.followedRows.length > 0 ? ` An id is a row number, from 0 to ${names.length - 1}.` : '';
    const message = `${name} follows ${listed(strangers)}, outside this file, and that is left out.${ids}`;
    warnings.push({ kind: 'with a follow outside the file', message });
  }
  return { follows: [...new Set(targets.flatMap(({ to }) => (to === undefined || to === name ? [] : to)))], warnings };
}

function profileWarnings({ name: given, soul }: Profile, name: string): Warning[] {
  const warnings: Warning[] = [];
  if (!/[\p{L}\p{N}_]/u.test(given)) {
    warnings.push({ kind: 'with no name', message: `This profile has no usable name, so it is called "${name}".` });
  } else if (safeName(given) !== name) {
    const message = `"${clip(given, 64)}" is taken, so this agent is called "${name}".`;
    warnings.push({ kind: 'with a repeated name', message });
  }
  if (soul.identity === '') {
    warnings.push({ kind: 'with an empty persona', message: `${name} has no persona or description.` });
  }
  return warnings;
}

/** The people in the text of a profile file. `unique` gives out their names. */
export function readProfiles(text: string, file: string, unique: (name: string) => string): Imported[] {
  const rows = READERS[extname(file).toLowerCase()]?.(text, file) ?? [];
  checkKeys(rows, file);
  const profiles = rows.map(profileOf);
  const names = namesOf(profiles, unique);
  // Reversed, so that of two namesakes the first is meant.
  const byName = new Map(
    profiles.map(({ name }, index) => [safeName(name).toLowerCase(), names[index] ?? ''] as const).reverse(),
  );
  return profiles.map((profile, index) => {
    const name = names[index] ?? '';
    const { place, line } = profile.row;
    const { follows, warnings } = followsOf(profile, name, names, byName);
    return {
      name,
      soul: soulOf(profile, name),
      memory: '',
      place,
      ...(follows.length > 0 && { follows }),
      ...(profile.posts.length > 0 && { posts: profile.posts }),
      warnings: [...profileWarnings(profile, name), ...warnings].map((warning) => ({ ...warning, line })),
    };
  });
}
