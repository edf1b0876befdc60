import { type Document, isCollection, isMap, isScalar, isSeq } from 'yaml';
import { type Detail, detailOf, storable } from './details.js';
import { prose } from './import/fields.js';

/** YAML looks no further than 1,024 characters for the colon after a key. */
const LONGEST_KEY = 1000;

/**
 * The `attributes` of front matter: a map, or a list of maps where a heading stands twice.
 * A value in quotes is a text. Any other is typed by its spelling, which is also what a prompt shows.
 */
export function readDetails(document: Document): Detail[] {
  const node = document.get('attributes', true);
  if (node === undefined || (isScalar(node) && node.value === '')) return [];
  return (isSeq(node) ? node.items : [node]).flatMap((map) => {
    if (!isMap(map)) throw new Error('"attributes" must be names with values, such as "age: 33"');
    return map.items.map(({ key, value }) => {
      const heading = storable(String(key));
      if (isScalar(value)) return detailOf(heading, storable(String(value.value)).trim(), value.type !== 'PLAIN');
      const content = isCollection(value) ? value.toJS(document) : '';
      return detailOf(heading, prose(content, 'front matter') && content, true);
    });
  });
}

function spelled({ content, value }: Detail): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(content);
  return JSON.stringify(content, (_, part) => (typeof part === 'object' && part !== null ? part : prose(part, '')));
}

/** Written line by line, since the library takes too long over a survey of many rows and columns. */
export function writeDetails(details: Detail[]): string {
  if (details.length === 0) return '';
  const hasTwins = new Set(details.map(({ heading }) => heading)).size < details.length;
  const lead = hasTwins ? '  - ' : '  ';
  const lines = details.map((detail) => {
    const key = /^[a-z]\w*$/i.test(detail.heading) ? detail.heading : JSON.stringify(detail.heading);
    return `${lead}${key.length > LONGEST_KEY ? `? ${key}\n${' '.repeat(lead.length)}` : key}: ${spelled(detail)}\n`;
  });
  return `attributes:\n${lines.join('')}`;
}
