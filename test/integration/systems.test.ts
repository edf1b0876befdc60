import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { satisfies } from 'semver';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/runs.js';

const ROOT = join(import.meta.dirname, '../..');
const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const { files, peerDependencies, devDependencies } = JSON.parse(read('package.json'));
const execute = promisify(execFile);

/** A clone as npm installs it for another system. Its install scripts could not run here. */
async function installedFor(os, cpu) {
  const cwd = folder();
  for (const file of ['package.json', 'package-lock.json', ...files].filter((each) => existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(cwd, file), { recursive: true });
  const flags = [`--os=${os}`, `--cpu=${cpu}`, '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit'];
  await execute('npm', ['ci', ...flags], { cwd });
  return cwd;
}

/** The first bytes of a program for each system: Mach-O for arm64, and a Windows executable. */
const MAGIC = { darwin: 'cffaedfe0c000001', win32: '4d5a' };

function hasBinary(dir, os) {
  const paths = existsSync(dir) ? readdirSync(dir, { recursive: true }).map((file) => join(dir, file)) : [];
  return paths.some(
    (path) => statSync(path).isFile() && readFileSync(path).toString('hex', 0, 8).startsWith(MAGIC[os]),
  );
}

test.each([
  ['darwin', 'arm64', 'mac-arm64-metal', ''],
  ['win32', 'x64', 'win-x64', '-msvc'],
])('npm ci for %s on %s gets its binaries, and Stoa says that they do not run here', async (os, cpu, llama, abi) => {
  const cwd = await installedFor(os, cpu);
  const native = [
    `@node-llama-cpp/${llama}`,
    ...['@duckdb/node-bindings-', '@esbuild/', '@typescript/typescript-', '@biomejs/cli-'].map(
      (name) => `${name}${os}-${cpu}`,
    ),
    ...['@rolldown/binding-', '@reflink/reflink-', 'lightningcss-'].map((name) => `${name}${os}-${cpu}${abi}`),
  ];
  expect(native.filter((name) => !hasBinary(join(cwd, 'node_modules', name), os))).toEqual([]);

  const asked = [];
  const hub = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(404).end();
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hub.close());
  const env = { ...process.env, HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, STOA_MODELS: folder() };
  await expect(
    execute(process.execPath, ['dist/cli/main.js', 'run', '--model', 'local'], { cwd, env }),
  ).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      `has no binary that runs on this system .*npm install node-llama-cpp@${devDependencies['node-llama-cpp']} `,
    ),
  });
  expect(asked).toEqual([]);
});

test('the lock gives the hash of every package, and leaves out no optional one', () => {
  const { '': _project, ...packages } = JSON.parse(read('package-lock.json')).packages;
  const entries = Object.entries(packages);
  expect(entries.filter(([, { integrity }]) => !integrity).map(([path]) => path)).toEqual([]);
  const locked = new Set(entries.map(([path]) => path.replace(/.*node_modules\//, '')));
  const optional = entries.flatMap(([, { optionalDependencies = {} }]) => Object.keys(optionalDependencies));
  expect(optional.filter((name) => !locked.has(name))).toEqual([]);
});

// Every release of DuckDB's package is a prerelease, and a range admits only the prereleases of versions that it names.
test('the peer range admits the releases of DuckDB 2', () => {
  const admits = (version) => satisfies(version, peerDependencies['@duckdb/node-api']);
  const wanted = ['2.0.0-r.1', '2.0.1-r.1', '2.0.1-r.12', '2.0.4-r.2', '2.1.0-r.1', '2.2.6-r.1', '2.5.0'];
  expect([...wanted, '1.5.6-r.1', '3.0.0-r.1'].filter(admits)).toEqual(wanted);
});
