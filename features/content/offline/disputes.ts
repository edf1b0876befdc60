// The disputes from which the offline model takes its lines, indexed so that it can recognise a line and answer it.
import { fileUnder } from '../../../agents/kit/index.js';
import disputes from './disputes.json' with { type: 'json' };

/** One side of a general dispute. `{topic}` stands for any subject. */
export interface Side {
  stance: string;
  /** Words that someone on this side would have among their values. */
  cues: string[];
  titles: string[];
  openings: string[];
  asks: string[];
  /** A point for this side, the other side's answer, this side's comeback, and the other side's last word. */
  exchanges: string[][];
}

export interface Dispute {
  name: string;
  sides: [Side, Side];
}

/** A line that this model can have written, and its place in a dispute. */
export interface Line {
  text: string;
  dispute: Dispute;
  /** The side that says it. */
  side: Side;
  /** The line that answers it. */
  next?: Line;
}

/** No line has `{topic}` this near its start. */
const KEY_LENGTH = 24;

export const DISPUTES = disputes as Dispute[];

const byStart = new Map<string, Line[]>();
const points = new Map<Side, Line[]>();

function indexed(line: Line): Line {
  fileUnder(byStart, line.text.slice(0, KEY_LENGTH), line);
  return line;
}

for (const dispute of DISPUTES) {
  for (const [index, side] of dispute.sides.entries()) {
    for (const text of side.openings) indexed({ text, dispute, side });
    const firstLines = side.exchanges.map((exchange) =>
      exchange.reduceRight<Line | undefined>(
        (next, text, step) => indexed({ text, dispute, side: dispute.sides[(index + step) % 2] ?? side, next }),
        undefined,
      ),
    );
    points.set(
      side,
      firstLines.filter((line) => line !== undefined),
    );
  }
}

/** The lines with which a side can open an exchange. */
export function pointsOf(side: Side): Line[] {
  return points.get(side) ?? [];
}

/** The line that a text starts with. This is how the model follows a thread of its own writing. */
export function recognise(text: string): Line | undefined {
  const candidates = byStart.get(text.slice(0, KEY_LENGTH));
  return candidates?.length === 1
    ? candidates[0]
    : candidates?.find((line) => text.startsWith(line.text.split('{topic}', 1)[0] ?? ''));
}

/** The topic that was put into one of a side's titles. */
export function topicIn(title: string, side: Side): string | undefined {
  const lower = title.toLowerCase();
  for (const template of side.titles) {
    const [before = '', after = ''] = template.toLowerCase().split('{topic}');
    if (lower.startsWith(before) && lower.endsWith(after)) {
      return (before ? title : lower).slice(before.length, title.length - after.length);
    }
  }
  return undefined;
}
