import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSouls, type SoulFile, writeCharacter } from '../../souls/folder.js';
import type { Character, Soul } from '../../souls/soul.js';
import type { Input } from '../engine/inputs.js';

export interface Edit {
  soul?: Soul;
  memory?: string;
}

/** The files in which a person edits agents: their own, where a scenario names some, and otherwise working copies. */
export class EditableSouls {
  /** Each as it was last read or written here. */
  private readonly known = new Map<string, SoulFile>();
  private readonly originals: Set<string>;

  constructor(
    private readonly workingDir: string,
    originals: SoulFile[],
  ) {
    for (const file of originals) this.known.set(file.name, file);
    this.originals = new Set(this.known.keys());
  }

  /** The soul file to edit. A working copy is brought up to date first, unless it has been edited. */
  fileOf(character: Character): string {
    const { name } = character;
    const known = this.known.get(name);
    if (known && (this.originals.has(name) || !isDeepStrictEqual(read(known).sources, known.sources)))
      return known.file;
    writeCharacter(this.workingDir, character);
    const copy = readSouls(join(this.workingDir, name))[0] as SoulFile;
    this.known.set(name, copy);
    return copy.file;
  }

  /** What the files say that the run has not yet been told. An untouched file never undoes what an agent has become. */
  changesOf(character: Character, inputs: readonly Input[]): Edit {
    const known = this.known.get(character.name);
    if (!known) return {};
    const now = read(known);
    const edits = inputs.filter((input) => input.type === 'edit').filter(({ agent }) => agent === character.name);
    const changed = <Part extends keyof Edit>(part: Part) => {
      const told = edits.findLast((edit) => edit[part] !== undefined)?.[part];
      const isUntouched =
        isDeepStrictEqual(now[part], known[part]) && (told === undefined || !this.originals.has(character.name));
      const isKnown = [told, character[part]].some((each) => isDeepStrictEqual(now[part], each));
      return !isUntouched && !isKnown && { [part]: now[part] };
    };
    return { ...changed('soul'), ...changed('memory') };
  }
}

function read({ file }: SoulFile): SoulFile {
  return readSouls(file)[0] as SoulFile;
}
