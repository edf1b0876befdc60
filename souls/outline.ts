import { clip, LINE_BREAK } from '../runtime/text.js';
import { unescaped } from './escape.js';
import { headingOf, isTopHeading, namesPersona, namesSection, type SectionName, sectionNamed } from './headings.js';
import type { Warning } from './warning.js';

export interface Line {
  text: string;
  number: number;
}

/** A soul file cut at its headings. */
export interface Outline {
  title: string | undefined;
  preface: Line[];
  known: Map<SectionName, Line[]>;
  extra: { heading: string; lines: Line[] }[];
}

interface KnownHeading {
  name: SectionName;
  /** Headings of this level or above end the section. */
  level: number;
  /** Text that follows the heading on its line. */
  rest?: string;
}

const UNDERLINE = /^(?:={3,}|-{3,})$/;
const LOOSE = /^(?:#|\*\*|__)|^\p{L}.*:$/u;
const INLINE = /^(?:\*\*|__)?([a-z ]{5,13})(?::\*\*|:__|\*\*:|__:|:)\s/i;

export function outlineOf(text: string, warnings: Warning[]): Outline {
  const lines = text.split(LINE_BREAK).map((line) => line.trimEnd());
  const proper = new Set(lines.flatMap((line) => properHeading(line)?.name ?? []));
  const outline: Outline = { title: undefined, preface: [], known: new Map(), extra: [] };
  let body = outline.preface;
  let level = 2;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const number = index + 1;
    const underlined = UNDERLINE.test(lines[index + 1] ?? '');
    const heading = headingOf(line);
    const known = properHeading(line) ?? looseHeading(line.trim(), underlined, proper);
    const awaitsTitle = outline.title === undefined && body === outline.preface;

    if (known) {
      warnings.push(...headingWarnings(known.name, { text: line.trim(), number }, outline));
      body = outline.known.get(known.name) ?? [];
      outline.known.set(known.name, body);
      body.push({ text: known.rest ?? '', number });
      level = Math.max(2, known.level);
      if (underlined && !heading) index++;
    } else if (awaitsTitle && heading?.level === 1) {
      outline.title = heading.text;
    } else if (awaitsTitle && !heading && line !== '' && underlined && lines[index + 1]?.startsWith('=')) {
      outline.title = line.trim();
      index++;
    } else if (heading && heading.level <= level && !namesSection(heading.text)) {
      body = [];
      outline.extra.push({ heading: unescaped(heading.text, namesSection), lines: body });
      level = Math.max(2, heading.level);
      const message = `"${clip(heading.text, 60)}" is not one of the six sections. It is kept and shown.`;
      if (!namesPersona(heading.text)) warnings.push({ kind: 'with an unknown section', message, line: number });
    } else {
      body.push({ text: unescaped(line, isTopHeading), number });
    }
  }
  return outline;
}

function properHeading(line: string): KnownHeading | undefined {
  const heading = headingOf(line);
  const name = heading?.level === 2 ? sectionNamed(heading.text) : undefined;
  return name && { name, level: 2 };
}

/** Another spelling of a known heading. It counts only for a section that has no `##` heading in the file. */
function looseHeading(line: string, underlined: boolean, proper: Set<SectionName>): KnownHeading | undefined {
  const name = underlined || LOOSE.test(line) ? sectionNamed(line) : undefined;
  if (name) return proper.has(name) ? undefined : { name, level: headingOf(line)?.level ?? 2 };
  // Among `##` sections, `Voice: now softer` is far more likely a line of the log than a heading.
  const [lead, label] = (proper.size === 0 && INLINE.exec(line)) || [];
  const inline = label ? sectionNamed(label) : undefined;
  return inline && { name: inline, level: 2, rest: line.slice(lead?.length).trim() };
}

function headingWarnings(name: SectionName, { text, number }: Line, outline: Outline): Warning[] {
  const warnings: Warning[] = [];
  if (text !== `## ${name}`) {
    const message = `"${clip(text, 60)}" is read as "## ${name}".`;
    warnings.push({ kind: 'with an unusual heading', message, line: number });
  }
  if (outline.known.has(name)) {
    const message = `${name} appears again. Its parts are joined.`;
    warnings.push({ kind: 'with a repeated section', message, line: number });
  }
  return warnings;
}
