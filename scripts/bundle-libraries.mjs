// Copies what Stoa uses of its heaviest libraries into dist/libraries, and points the compiled code there.
// They are dev dependencies: installed whole, they would add some 400 packages and 80 MB to a user's project.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { buildSync } from 'esbuild';
import { licences } from './licences.mjs';

process.chdir(join(import.meta.dirname, '..'));

const OUT = 'dist/libraries';
const BUNDLED = /(?:@modelcontextprotocol|@stdlib|openai|tar|twitter-text)(?:\/[^']+)?/;
/** `from 'x'` and `import('x')`, or a call that loads CommonJS on first use: `require('x')`, `load('x')`, `createRequire(…)('x')`. */
const LOADING = new RegExp(
  `(?<=(from |import\\()|require\\(|load\\(|import\\.meta\\.url\\)\\()'(${BUNDLED.source})'`,
  'g',
);

const entries = { esm: {}, cjs: {} };
const EXTENSIONS = { esm: '.js', cjs: '.cjs' };

for (const name of readdirSync('dist', { recursive: true }).sort()) {
  if (!name.endsWith('.js')) continue;
  const file = join('dist', name).replaceAll('\\', '/');
  const code = readFileSync(file, 'utf8').replace(LOADING, (_, isImport, library) => {
    const format = isImport ? 'esm' : 'cjs';
    const entry = library.replace(/^@|\.js$/g, '').replaceAll('/', '-');
    entries[format][entry] = library;
    return `'./${posix.relative(dirname(file), `${OUT}/${entry}${EXTENSIONS[format]}`)}'`;
  });
  writeFileSync(file, code);
}

const outputs = Object.entries(entries).map(
  ([format, entryPoints]) =>
    buildSync({
      entryPoints,
      format,
      outdir: OUT,
      outExtension: { '.js': EXTENSIONS[format] },
      bundle: true,
      platform: 'node',
      target: 'node20',
      external: ['zod'],
      // Node has a deprecated module of this name, and warns of it outside node_modules.
      alias: { punycode: 'punycode/punycode.js' },
      legalComments: 'eof',
      metafile: true,
      ...(format === 'esm' && {
        // The entries of one library must share its classes, and its CommonJS parts need a `require` for Node's modules.
        splitting: true,
        banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
      }),
    }).metafile.outputs,
);

writeFileSync(`${OUT}/LICENSES.txt`, licences({ outputs: Object.assign({}, ...outputs) }));
