// An atom is a cited quotation. Mining writes files of them, and a scenario gives those to its publishers.

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../runtime/errors.js';
import { fileError, fileSize, readText } from '../runtime/files.js';
import { byCodeUnit, grouped } from '../runtime/text.js';

/** A quotation, and where it stands. */
export interface Atom {
  text: string;
  /** `path:line`, a commit's hash or a content id. */
  source_ref: string;
  /** An ISO time, where the source has one. */
  ts: string | null;
}

export const EVALS_FILE = 'evals.ndjson';
const ATOMS_FILE = /^content_atoms-.+\.ndjson$/;
/** For all the files of a folder. A cohort's atoms must fit in one line of the journal. */
const SIZE_LIMIT = 128 << 20;

const filled = z.string().regex(/\S/);
const atomSchema = z.object({ text: filled, source_ref: filled, ts: z.string().nullable().default(null) });

export function atomsFileName(runId: string): string {
  return `content_atoms-${runId}.ndjson`;
}

/** The file itself, or those of an output folder, oldest first. */
function atomsFiles(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path).sort(byCodeUnit);
    const files = names.filter((name) => ATOMS_FILE.test(name));
    if (files.length > 0 || names.includes(EVALS_FILE)) return files.map((name) => join(path, name));
  } catch (error) {
    throw fileError(path, error);
  }
  throw new InputError(`${path}: there are no atoms here. Give the --out folder of "stoa mine", or a file in it.`);
}

function parseAtom(line: string, place: string): Atom {
  try {
    return atomSchema.parse(JSON.parse(line));
  } catch {
    throw new InputError(
      `${place}: this is no atom. Each line is one JSON object, as {"text": "...", "source_ref": "talk.md:4", "ts": null}.`,
    );
  }
}

/** Atoms with the same key are one atom, found twice. */
export function atomKey({ source_ref, text }: Omit<Atom, 'ts'>): string {
  return `${source_ref}\n${text}`;
}

/** The atoms of one file, or of every run in an output folder: each once, in the order found. */
export function readAtoms(path: string): Atom[] {
  const files = atomsFiles(path);
  const size = files.reduce((sum, file) => sum + fileSize(file), 0);
  if (size > SIZE_LIMIT) {
    throw new InputError(
      `${path}: ${grouped(size)} bytes of atoms is over the limit of ${grouped(SIZE_LIMIT)}. Give fewer.`,
    );
  }
  const atoms = files.flatMap((file) =>
    readText(file, SIZE_LIMIT)
      .split(/\r\n?|\n/)
      .flatMap((line, index) => (line.trim() === '' ? [] : [parseAtom(line, `${file}:${index + 1}`)])),
  );
  return [...new Map(atoms.map((atom) => [atomKey(atom), atom])).values()];
}
