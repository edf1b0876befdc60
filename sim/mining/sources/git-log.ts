import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, InputError, messageOf } from '../../../runtime/errors.js';
import { oneLine } from '../../../runtime/text.js';
import { bodyLines, type Document } from '../../../souls/mining/material.js';

/** `--ignore-missing` makes a repository with no commits an empty log. */
const LOG = 'log -z --reverse --no-show-signature --encoding=UTF-8 --format=%H%n%at%n%aN%n%B --ignore-missing HEAD --';

export function isRepository(dir: string): boolean {
  return existsSync(join(dir, '.git')) || ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dir, name)));
}

/** The commits that lead to `HEAD`, oldest first. */
export async function readGitLog(dir: string): Promise<Document[]> {
  // In a git hook these name the hook's repository. The ceiling keeps a damaged one from being read as its parent.
  const place = {
    GIT_DIR: undefined,
    GIT_COMMON_DIR: undefined,
    GIT_CEILING_DIRECTORIES: join(realpathSync(dir), '..'),
  };
  const options = { env: { ...process.env, ...place }, maxBuffer: 1 << 28 };
  const { stdout } = await promisify(execFile)('git', ['-C', dir, ...LOG.split(' ')], options).catch((error) => {
    if (codeOf(error) === 'ENOENT') throw new InputError(`${dir}: reading a log needs git. Install it.`);
    const cause = oneLine(error.stderr || messageOf(error));
    throw new InputError(`${dir}: git cannot read this log (${cause}). Mend the repository, or clone it again.`);
  });
  return stdout
    .split('\0')
    .filter(Boolean)
    .map((commit) => {
      const [id = '', seconds, author, ...message] = commit.split('\n');
      const lines = bodyLines(message.join('\n'), id, () => author || null);
      return { id, kind: 'commit', ts: new Date(Number(seconds) * 1000).toJSON(), lines };
    });
}
