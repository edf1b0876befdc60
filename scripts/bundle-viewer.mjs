// Bundles viewer/ into dist/viewer, so that the installed package needs neither a bundler nor the page's libraries.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { licences } from './licences.mjs';

process.chdir(join(import.meta.dirname, '..'));

const { outputFiles, metafile } = buildSync({
  entryPoints: ['viewer/page.tsx', 'viewer/page.css'],
  outdir: 'dist/viewer',
  bundle: true,
  minify: true,
  target: ['chrome123', 'firefox121', 'safari17.5'],
  legalComments: 'none',
  metafile: true,
  write: false,
});

// Every report carries these libraries, so it carries their licences.
const notice = `/*\n${licences(metafile).replaceAll('*/', '* /')}*/\n`;

mkdirSync('dist/viewer', { recursive: true });
for (const { path, text } of outputFiles) {
  const whole = path.endsWith('.js') ? text + notice : text;
  // It is put inline, where any of these would end the element or change how it is parsed.
  if (/<\/script|<\/style|<!--/i.test(whole)) throw new Error(`${basename(path)} cannot be put inline.`);
  writeFileSync(path, whole);
}
