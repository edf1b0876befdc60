const SECTIONS = ['Identity', 'Values', 'Interests', 'Voice', 'Boundaries', 'Evolution Log'] as const;

export type SectionName = (typeof SECTIONS)[number];

const BY_KEY = new Map(SECTIONS.map((name) => [name.toLowerCase().replace(' ', ''), name]));

/** The section that a heading names, whatever its case, numbering and decoration. */
export function sectionNamed(heading: string): SectionName | undefined {
  if (heading.length > 60) return undefined;
  // A backslash stays in the key: it is how the writer keeps an extra section from passing for a known one.
  const key = heading.replace(/^\W*\d+[.)]/, (number) => number.replace(/\d/g, '')).replace(/[^\p{L}\p{N}\\]/gu, '');
  return BY_KEY.get(key.toLowerCase());
}

export function namesSection(heading: string): boolean {
  return sectionNamed(heading) !== undefined;
}

/** A regular's Persona is kept among the extra sections, though it is no oddity. */
export function namesPersona(heading: string): boolean {
  return heading.replace(/\P{L}/gu, '').toLowerCase() === 'persona';
}

/** The level and text of a `#` heading. */
export function headingOf(line: string): { level: number; text: string } | undefined {
  const [lead, marks] = /^\s*(#{1,6})(?=\s|$)/.exec(line) ?? [];
  return lead && marks ? { level: marks.length, text: line.slice(lead.length).trim() } : undefined;
}

/** Whether a line starts a title or section in any soul. Deeper headings are part of a section's text. */
export function isTopHeading(line: string): boolean {
  return (headingOf(line)?.level ?? 3) <= 2;
}
