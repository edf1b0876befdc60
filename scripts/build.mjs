// Installs the dependencies and compiles the source, each only if its inputs changed.
// Child output goes to stderr, so that `npm start --silent -- --json` prints nothing but JSON.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function whenChanged(inputs, stamp, make) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const current = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  make();
  writeFileSync(stamp, current);
}

whenChanged(['package-lock.json'], 'node_modules/.stoa-stamp', () => {
  if (spawnSync('npm ls --include=dev', { shell: true }).status !== 0) run('npm ci --include=dev');
});

const sources = JSON.parse(readFileSync('tsconfig.json', 'utf8'))
  .include.flatMap((layer) => readdirSync(layer, { recursive: true }).map((file) => join(layer, file)))
  .filter((file) => file.endsWith('.ts'));

whenChanged(['package-lock.json', 'tsconfig.json', ...sources], 'dist/.stoa-stamp', () => {
  rmSync('dist', { recursive: true, force: true });
  run('npx tsc');
  chmodSync('dist/cli/main.js', 0o755);
});

const page = readdirSync('viewer', { recursive: true })
  .filter((file) => /\.(tsx?|css|json)$/.test(file))
  .map((file) => join('viewer', file));

// Compiling empties dist, and this stamp with it.
whenChanged(['package-lock.json', 'scripts/bundle-viewer.mjs', ...page], 'dist/viewer/.stoa-stamp', () => {
  run('node scripts/bundle-viewer.mjs');
});
