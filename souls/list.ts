import type { Line } from './outline.js';

/** How a line stands to the item before it, where indentation alone would get it wrong. */
export type Placement = (text: string, previous: ListItem) => 'starts' | 'continues' | undefined;

export interface ListItem {
  /** The first line has lost its bullet, and the others the indentation that goes with it. */
  lines: string[];
  number: number;
  bulleted: boolean;
  /** The column of the bullet, and that of the text after it. */
  indent: number;
  margin: number;
}

const BULLET = /^(?:[-*+\u2022\u2013\u2014]|\d{1,3}[.)])(?:\s+|$)/;
const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;

export function withoutBullet(text: string): string {
  return text.trimStart().replace(BULLET, '');
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** Each line is an item, with or without a bullet, unless it is indented under the one before. */
export function itemsOf(lines: Line[], place?: Placement): ListItem[] {
  const items: ListItem[] = [];
  for (const { text, number } of lines) {
    if (RULE.test(text)) continue;
    const indent = indentOf(text);
    const last = items.at(-1);
    const placement = last && text !== '' ? place?.(text, last) : 'continues';
    if (last && (placement ? placement === 'continues' : indent > last.indent)) {
      last.lines.push(text.slice(Math.min(indent, last.margin)));
    } else if (text !== '') {
      const first = withoutBullet(text);
      const margin = text.length - first.length;
      items.push({ lines: [first], number, bulleted: margin > indent, indent, margin: Math.max(margin, indent + 2) });
    }
  }
  return items.filter((item) => textOf(item) !== '');
}

export function textOf(item: ListItem): string {
  return item.lines.join('\n').trim();
}

/** What follows a label such as `**Date:**`, given that `mark` opened before the label and may still be open. */
export function afterLabel(rest: string, mark: string, closed: boolean): string {
  const lines = (closed ? rest : rest.replace(mark, '')).split('\n');
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
