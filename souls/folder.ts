import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../runtime/errors.js';
import { checkNoNul, fileError, makeFolder, readText } from '../runtime/files.js';
import { byCodeUnit, clip, grouped } from '../runtime/text.js';
import { splitAccount, writeAccount } from './account.js';
import { type Detail, withDetails } from './details.js';
import { type Found, findSouls } from './find.js';
import type { TableRules } from './import/fields.js';
import { readProfiles } from './import/profiles.js';
import { readRows } from './import/readers.js';
import { parseSoulJson } from './json.js';
import { parseSoul } from './markdown.js';
import { safeName, uniqueNamer } from './names.js';
import type { Character, Soul } from './soul.js';
import type { Warning } from './warning.js';
import { writeSoul } from './write.js';

/** All that the files say of an agent, before a cohort says which of it is shown. */
export interface Unfiltered {
  /** Without its details. */
  soul: Soul;
  details: Detail[];
  bio?: string;
  /** The key of its random draws: its name, before a role or a namesake changed that. */
  drawnAs: string;
}

export type SoulFile = Character & {
  file: string;
  /** `file` alone does not give this soul, as a file of profiles does not, so it is no place to edit it. */
  isImported?: true;
  unfiltered: Unfiltered;
  warnings: Warning[];
  /** The files that were read. Written under these names into a folder called `name`, they give the same character. */
  sources: { name: string; text: string }[];
};

const FILE_LIMIT = 256 * 1024;
/** The names that are opened unasked, where they stand in a folder. */
const FOUND_BY_NAME = /\.md$|(?:^soul|^scratch|\.agent)\.json$/i;
/** A profile never had Stoa's sections, so these say nothing about one. */
const USUAL_IN_PROFILES = ['with a missing section', 'with no community', 'with an unknown section'];

/**
 * The agents in a folder of souls, one agent's folder, one soul file or a file of profiles, sorted by name.
 * All their details are shown. `rules` only say how a table is read.
 */
export function readSouls(path: string, rules: TableRules = {}): SoulFile[] {
  const found = findSouls(path);
  if (found.length === 0) {
    throw new InputError(
      `${path}: no souls here. Add a folder with a SOUL.md, or a NAME.md file, for each agent, or give the path of a file of profiles.`,
    );
  }
  // A name that is fine as it stands is claimed first, so that tidying another cannot take it away.
  const needsTidying = ({ stem }: Found) => Number(safeName(stem) !== stem);
  const unique = uniqueNamer();
  return found
    .sort((a, b) => needsTidying(a) - needsTidying(b))
    .flatMap((agent) =>
      agent.isForeign ? importFile(agent.soul, unique, rules) : readAgent(agent, unique(safeName(agent.stem))),
    )
    .sort((a, b) => byCodeUnit(a.name, b.name));
}

/** The files of a character's folder. There is no `MEMORY.md` for an empty memory. */
export function sourcesOf(character: Character & { unfiltered?: Unfiltered }): SoulFile['sources'] {
  const { name, memory, follows, posts, activity } = character;
  // An agent of a run has its shown attributes in its soul by now. To write the others would show them to the next run.
  const { soul, details, bio, drawnAs } = character.unfiltered ?? { ...character, details: [], drawnAs: name };
  const account = { human: soul.human, follows, posts, bio, activity, details, ...(drawnAs !== name && { drawnAs }) };
  const text = writeAccount(account) + writeSoul(soul);
  // With a NUL in it, the file would be refused as binary.
  const sources = [{ name: 'SOUL.md', text: text.replaceAll('\0', '\ufffd') }];
  // The reader takes one CR off each CRLF, so a CRLF that is part of the memory needs one to spare.
  if (memory.trim() !== '')
    sources.push({ name: 'MEMORY.md', text: `${memory.trim().replaceAll('\r\n', '\r\r\n')}\n` });
  return sources;
}

/** Writes `dir/NAME/SOUL.md`, and `MEMORY.md` beside it unless the memory is empty. */
export function writeCharacter(dir: string, character: Character): void {
  const folder = join(dir, safeName(character.name));
  const isNew = makeFolder(folder);
  if (!isNew && character.memory.trim() === '') rmSync(join(folder, 'MEMORY.md'), { force: true });
  for (const { name, text } of sourcesOf(character)) writeFileSync(join(folder, name), text);
}

/** Souls that are given as the texts of their files, by name. */
export function soulsOf(texts: Record<string, string | { soul: string; memory?: string }>): SoulFile[] {
  const unique = uniqueNamer();
  return Object.entries(texts)
    .map(([stem, given]): SoulFile => {
      const { soul, memory } = typeof given === 'string' ? { soul: given, memory: undefined } : given;
      const found = { stem, soul: `the soul "${clip(stem, 64)}"`, ignored: [] };
      return {
        ...agentOf(found, unique(safeName(stem)), soul.toWellFormed(), memory?.toWellFormed()),
        isImported: true,
      };
    })
    .sort((a, b) => byCodeUnit(a.name, b.name));
}

function readAgent(found: Found, name: string): SoulFile {
  return agentOf(found, name, read(found.soul), found.memory === undefined ? undefined : read(found.memory));
}

function agentOf(
  found: Pick<Found, 'stem' | 'soul' | 'ignored'>,
  name: string,
  text: string,
  memory?: string,
): SoulFile {
  const file = found.soul;
  if (text.trim() === '') throw new InputError(`${file}: this soul is empty. Write one in it, or remove the file.`);
  checkNoNul(text, file);
  const isJson = /\.json$/i.test(file);
  const {
    account: { human, details = [], drawnAs = name, ...account } = {},
    rest,
    warnings: above,
  } = splitAccount(text);
  const { soul, warnings } = isJson ? parseSoulJson(text, file) : parseSoul(rest);
  const odd = warnings.filter(({ kind }) => human === undefined || !USUAL_IN_PROFILES.includes(kind));
  const sources = [{ name: isJson ? 'SOUL.json' : 'SOUL.md', text }];
  if (memory !== undefined) sources.push({ name: 'MEMORY.md', text: memory });
  const own = { ...soul, name: soul.name || name, ...(human !== undefined && { human }) };
  return {
    name,
    ...withDetails(own, details),
    ...account,
    unfiltered: { soul: own, details, bio: account.bio, drawnAs },
    memory: (memory ?? '').replaceAll('\r\n', '\n').trim(),
    file,
    warnings: [...folderWarnings(found, name, soul.name), ...above, ...odd],
    sources,
  };
}

/** Each profile becomes the text of a `SOUL.md`, so a run's copy of it is a folder of souls like any other. */
function importFile(file: string, unique: (name: string) => string, rules: TableRules): SoulFile[] {
  checkLink(file);
  return readProfiles(readRows(file, rules), file, unique, rules).map(({ place, ...character }) => {
    const sources = sourcesOf(character);
    const size = Buffer.byteLength(sources[0]?.text ?? '');
    if (size > FILE_LIMIT) {
      throw new InputError(
        `${place}: this profile makes a soul of ${grouped(size)} bytes, over the limit of ${grouped(FILE_LIMIT)}. Shorten it.`,
      );
    }
    return { ...character, file, isImported: true, sources };
  });
}

/** Private keys are kept beside souls, and a link must not bring one into a prompt. */
function checkLink(file: string): void {
  try {
    if (FOUND_BY_NAME.test(basename(file)) && !FOUND_BY_NAME.test(basename(realpathSync.native(file)))) {
      throw new InputError(`${file}: this links to a file that is not a soul or a memory. Put a copy in its place.`);
    }
  } catch (error) {
    throw fileError(file, error);
  }
}

function read(file: string): string {
  checkLink(file);
  return readText(file, FILE_LIMIT);
}

function folderWarnings(
  { stem, soul, ignored }: Pick<Found, 'stem' | 'soul' | 'ignored'>,
  name: string,
  title: string,
): Warning[] {
  const warnings: Warning[] = ignored.map((other) => ({
    kind: 'with two soul files',
    message: `${basename(soul)} is used and ${other} is ignored. Remove one of them.`,
  }));
  if (name !== stem.normalize('NFC')) {
    const cause = name === safeName(stem) ? 'is not a safe name' : 'is taken';
    warnings.push({ kind: 'with a changed name', message: `"${stem}" ${cause}, so the agent is called "${name}".` });
  }
  if (title !== '' && title !== name && safeName(title) !== name) {
    const message = `The title is "${clip(title, 64)}", but the agent is called "${name}" after its folder or file.`;
    warnings.push({ kind: 'with a title that differs from the name', message });
  }
  return warnings;
}
