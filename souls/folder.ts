import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../runtime/errors.js';
import { fileError, readText } from '../runtime/files.js';
import { byCodeUnit, clip } from '../runtime/text.js';
import { type Found, findSouls } from './find.js';
import { parseSoulJson } from './json.js';
import { parseSoul } from './markdown.js';
import { safeName, uniqueNamer } from './names.js';
import type { Character } from './soul.js';
import type { Warning } from './warning.js';
import { writeSoul } from './write.js';

export type SoulFile = Character & {
  file: string;
  warnings: Warning[];
  /** The files that were read. Written under these names into a folder called `name`, they give the same character. */
  sources: { name: string; text: string }[];
};

const FILE_LIMIT = 256 * 1024;

/** The agents in a folder of souls, in one agent's folder or in one soul file, sorted by name. */
export function readSouls(path: string): SoulFile[] {
  const found = findSouls(path);
  if (found.length === 0) {
    throw new InputError(`${path}: no souls here. Add a folder with a SOUL.md, or a NAME.md file, for each agent.`);
  }
  // A name that is fine as it stands is claimed first, so that tidying another cannot take it away.
  const needsTidying = ({ stem }: Found) => Number(safeName(stem) !== stem);
  const unique = uniqueNamer();
  return found
    .sort((a, b) => needsTidying(a) - needsTidying(b))
    .map((agent) => readAgent(agent, unique(safeName(agent.stem))))
    .sort((a, b) => byCodeUnit(a.name, b.name));
}

/** Writes `dir/NAME/SOUL.md`, and `MEMORY.md` beside it unless the memory is empty. */
export function writeCharacter(dir: string, { name, soul, memory }: Character): void {
  const folder = join(dir, safeName(name));
  mkdirSync(folder, { recursive: true });
  // With a NUL in it, the file would be refused as binary.
  writeFileSync(join(folder, 'SOUL.md'), writeSoul(soul).replaceAll('\0', '\ufffd'));
  const memoryFile = join(folder, 'MEMORY.md');
  const text = memory.trim();
  if (text === '') rmSync(memoryFile, { force: true });
  // The reader takes one CR off each CRLF, so a CRLF that is part of the memory needs one to spare.
  else writeFileSync(memoryFile, `${text.replaceAll('\r\n', '\r\r\n')}\n`);
}

function readAgent(found: Found, name: string): SoulFile {
  const file = found.soul;
  const text = read(file);
  if (text.trim() === '') throw new InputError(`${file}: this soul is empty. Write one in it, or remove the file.`);
  if (text.includes('\0')) {
    throw new InputError(`${file}: this holds a NUL byte, so it is binary or UTF-16. Save it again as UTF-8 text.`);
  }
  const isJson = /\.json$/i.test(file);
  const { soul, warnings } = isJson ? parseSoulJson(text, file) : parseSoul(text);
  const sources = [{ name: isJson ? 'SOUL.json' : 'SOUL.md', text }];
  const memory = found.memory === undefined ? undefined : read(found.memory);
  if (memory !== undefined) sources.push({ name: 'MEMORY.md', text: memory });
  return {
    name,
    soul: { ...soul, name: soul.name || name },
    memory: (memory ?? '').replaceAll('\r\n', '\n').trim(),
    file,
    warnings: [...folderWarnings(found, name, soul.name), ...warnings],
    sources,
  };
}

/** Private keys are kept beside souls, and a link must not bring one into a prompt. */
function read(file: string): string {
  try {
    if (!/\.md$|^soul\.json$/i.test(basename(realpathSync.native(file)))) {
      throw new InputError(`${file}: this links to a file that is not a soul or a memory. Put a copy in its place.`);
    }
    return readText(file, FILE_LIMIT);
  } catch (error) {
    throw fileError(file, error);
  }
}

function folderWarnings({ stem, soul, ignored }: Found, name: string, title: string): Warning[] {
  const warnings: Warning[] = ignored.map((other) => ({
    kind: 'with two soul files',
    message: `${basename(soul)} is used and ${other} is ignored. Remove one of them.`,
  }));
  if (name !== stem.normalize('NFC')) {
    const cause = name === safeName(stem) ? 'is not a safe name' : 'is taken';
    warnings.push({ kind: 'with a changed name', message: `"${stem}" ${cause}, so the agent is called "${name}".` });
  }
  if (title !== '' && title !== name) {
    const message = `The title is "${clip(title, 64)}", but the agent is called "${name}" after its folder or file.`;
    warnings.push({ kind: 'with a title that differs from the name', message });
  }
  return warnings;
}
