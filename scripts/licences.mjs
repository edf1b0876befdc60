import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licences and notices of the libraries in an esbuild bundle. Libraries that share a text are listed over one copy of it. */
export function licences({ outputs }) {
  const used = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const libraries = new Set(used.flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const namesByText = new Map();
  for (const dir of [...libraries].sort()) {
    const files = readdirSync(dir).filter((name) => /^(licen[sc]e|notice)/i.test(name));
    if (files.length === 0) throw new Error(`${dir} has no licence file, so it cannot be bundled.`);
    const text = files
      .sort()
      .map((file) => readFileSync(join(dir, file), 'utf8').replaceAll('\r', ''))
      .join('\n');
    namesByText.set(text, [...(namesByText.get(text) ?? []), dir.replace(/.*node_modules\//, '')]);
  }
  return [...namesByText].map(([text, names]) => `${names.join('\n')}\n\n${text}`).join('\n\n');
}
