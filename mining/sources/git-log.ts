// Reads the commit messages of a git repository as documents, without running anything that it names.

import { execFile } from 'node:child_process';
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, InputError, messageOf } from '../../runtime/errors.js';
import { remove } from '../../runtime/files.js';
import { oneLine } from '../../runtime/text.js';
import { scratchFolder } from '../../sim/store/layout.js';
import { bodyLines, type Document } from '../material.js';

const LOG = 'log -z --reverse --no-show-signature --encoding=UTF-8 --format=%H%n%at%n%aN%n%B HEAD --';

export function isRepository(dir: string): boolean {
  return existsSync(join(dir, '.git')) || ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dir, name)));
}

/** Git, with none of its variables from outside: in a hook, those name the hook's repository. */
async function git(dir: string, args: string[], variables: Record<string, string>): Promise<string> {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(DIR|COMMON_DIR|OBJECT_DIRECTORY|WORK_TREE)$/.test(name),
  );
  // Fetching a missing object would run a command, so no protocol is allowed.
  const env = { ...Object.fromEntries(own), GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', ...variables };
  // Windows looks for a program in the working folder first, and that may be the repository.
  const options = { env, cwd: dirname(process.execPath), maxBuffer: 1 << 28 };
  const { stdout } = await promisify(execFile)('git', args, options).catch((error) => {
    if (codeOf(error) === 'ENOENT') throw new InputError(`${dir}: reading a log needs git. Install it.`);
    const cause = oneLine(error.stderr || messageOf(error));
    throw new InputError(`${dir}: git cannot read this log (${cause}). Mend the repository, or clone it again.`);
  });
  return stdout;
}

/**
 * A repository's configuration can name commands. So the repository is asked only where its parts are, and its
 * objects are read from an empty repository of our own.
 */
async function logOf(dir: string): Promise<string> {
  // The ceiling keeps a damaged repository from being read as its parent.
  const ceiling = { GIT_CEILING_DIRECTORIES: join(realpathSync(dir), '..') };
  const query = 'rev-parse --show-object-format --git-path objects --git-path shallow --revs-only HEAD';
  const [format, objects = '', shallow = '', head] = (
    await git(dir, ['-C', resolve(dir), ...query.split(' ')], ceiling)
  ).split('\n');
  if (!head) return '';
  const own = scratchFolder();
  try {
    await git(dir, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, own], {});
    writeFileSync(join(own, 'HEAD'), `${head}\n`);
    const place = {
      GIT_DIR: own,
      GIT_OBJECT_DIRECTORY: resolve(dir, objects),
      GIT_SHALLOW_FILE: resolve(dir, shallow),
    };
    return await git(dir, ['-c', `mailmap.file=${resolve(dir, '.mailmap')}`, ...LOG.split(' ')], place);
  } finally {
    remove(own);
  }
}

/** The commits that lead to `HEAD`, oldest first. */
export async function readGitLog(dir: string): Promise<Document[]> {
  return (await logOf(dir))
    .split('\0')
    .filter(Boolean)
    .map((commit) => {
      const [id = '', seconds, author, ...message] = commit.split('\n');
      const lines = bodyLines(message.join('\n'), id, () => author || null);
      return { id, kind: 'commit', ts: new Date(Number(seconds) * 1000).toJSON(), lines };
    });
}
