import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual as same } from 'node:util';
import { readSouls, type SoulFile, writeCharacter } from '../../souls/folder.js';
import { safeName, uniqueNamer } from '../../souls/names.js';
import type { Character } from '../../souls/soul.js';

export type Edit = Partial<Pick<Character, 'soul' | 'memory'>>;

const FILES = { soul: 'SOUL.md', memory: 'MEMORY.md' } as const;
const PARTS = ['soul', 'memory'] as const;

interface Files {
  soulFile: string;
  /** A person's own files are never written to. */
  isOwn: boolean;
  /** What they held before any edit. */
  base: Edit;
  /** The parts of which an edit has been taken in. To change one back is then an edit too. */
  taken: Set<keyof Edit>;
}

/** The files in which a person edits agents: their own, where a scenario names some, and otherwise working copies. */
export class EditableSouls {
  private readonly files = new Map<string, Files>();
  private readonly unique = uniqueNamer();

  constructor(
    private readonly scratch: string,
    originals: SoulFile[],
  ) {
    for (const { name, file, soul, memory } of originals.filter(({ isImported }) => !isImported))
      this.files.set(name, { soulFile: file, isOwn: true, base: { soul, memory }, taken: new Set() });
  }

  /** The soul file to edit. Each file of a working copy is brought up to date first, unless it has been edited. */
  fileOf(character: Character): string {
    const { name } = character;
    const known = this.files.get(name);
    if (known?.isOwn) return known.soulFile;
    // A received journal can give an agent any name, even a path.
    const dir = known ? dirname(known.soulFile) : join(this.scratch, 'edit', this.unique(safeName(name)));
    const now: Edit = known ? read(known.soulFile) : {};
    const files: Files = known ?? { soulFile: join(dir, FILES.soul), isOwn: false, base: {}, taken: new Set() };
    // A soul is compared as it reads back from a file, which need not be as it is in memory.
    writeCharacter(join(this.scratch, 'fresh'), character);
    const fresh = read(join(this.scratch, 'fresh', safeName(name)));
    mkdirSync(dir, { recursive: true });
    for (const part of PARTS) {
      if (files.taken.has(part) || !same(now[part], files.base[part]) || same(now[part], fresh[part])) continue;
      writeFileSync(join(dir, FILES[part]), fresh.sources.find((source) => source.name === FILES[part])?.text ?? '');
      files.base = { ...files.base, [part]: fresh[part] };
    }
    this.files.set(name, files);
    return files.soulFile;
  }

  /**
   * What the files say that is new, given the edits that the agent has had up to now.
   * An untouched file never undoes what an agent has become.
   */
  take(character: Character, earlier: Edit[]): Edit {
    const files = this.files.get(character.name);
    if (!files) return {};
    const now = read(files.soulFile);
    const changed = PARTS.filter((part) => {
      const told = files.taken.has(part) ? earlier.findLast((edit) => edit[part] !== undefined)?.[part] : undefined;
      return !same(now[part], told ?? files.base[part]) && !same(now[part], character[part]);
    });
    for (const part of changed) files.taken.add(part);
    return Object.fromEntries(changed.map((part) => [part, now[part]]));
  }
}

function read(path: string): SoulFile {
  return readSouls(path)[0] as SoulFile;
}
