// Puts the viewer's script, its style and a folder's data into one HTML page.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../runtime/errors.js';
import { bundled } from '../../runtime/files.js';

/** How every report begins. Only a file that begins so is ever replaced. */
export const SIGNATURE = '<!doctype html>\n<!-- A report by stoa-sim -->\n';

function asset(name: string): string {
  const path = bundled(`dist/viewer/${name}`);
  if (!existsSync(path)) throw new InputError(`${path}: the page has not been built. Run "npm run build".`);
  return readFileSync(path, 'utf8');
}

const allowed = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Data goes in as Base64, which has no character that could end its element. */
export function packed(id: string, value: unknown): string {
  return `<script type="text/plain" id="${id}">${gzipSync(JSON.stringify(value)).toString('base64')}</script>\n`;
}

/**
 * The page, with the policy that it carries. It starts on the first of `packs`, while the browser still reads the rest.
 * With none, it gets its data from the server that sent it.
 */
export function pageOf(packs?: string[]): { html: string; policy: string } {
  const [script, style] = [asset('page.js'), asset('page.css')];
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    'img-src data:',
    ...(packs ? [] : ["connect-src 'self'"]),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  const html = `${SIGNATURE}<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Stoa</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="page"></div>
${packs?.[0] ?? ''}<script>${script}</script>
${packs?.slice(1).join('') ?? ''}</body>
</html>
`;
  return { html, policy };
}
