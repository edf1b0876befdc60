import { styleText } from 'node:util';
import { structuredPatch } from 'diff';
import type { Ask, SessionEvent } from '../../agents/session.js';
import type { Feeds } from '../../features/forum/index.js';
import { minuteOf } from '../../runtime/clock.js';
import { withRollingMarks } from '../../runtime/model/marks.js';
import { dollars } from '../../runtime/model/prices.js';
import { type CacheMark, callsOf, type ModelRequest } from '../../runtime/model/request.js';
import { clip, counted, grouped } from '../../runtime/text.js';
import type { Session } from '../../sim/engine/session.js';
import { timeOf } from '../../sim/engine/waking.js';
import type { Move, Workbench } from '../../sim/step/workbench.js';
import { blocksText, turnText } from '../print/turns.js';
import { printable } from '../terminal.js';

const BYTES_PER_TOKEN = 4;
const LINES_SHOWN = 8;
const NARROWEST = 20;

/** Text that is safe to print as it is: its only control characters are the colours put there by `paint`. */
export type Painted = string;

export function paint(style: Parameters<typeof styleText>[0], text: string): Painted {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, printable(text)) : printable(text);
}

const tokens = (value: unknown) => Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);

function requestTokens({ prefix, turns }: ModelRequest): number {
  return turns.reduce((sum, turn) => sum + tokens(turn.content), tokens(prefix.tools) + tokens(prefix.system));
}

export function promptText(assembled: ModelRequest, rolling: CacheMark): Painted {
  const request = withRollingMarks(assembled, rolling);
  const { prefix, turns, settings } = request;
  const part = (name: string, content: unknown, text: string, mark?: CacheMark) => [
    paint('bold', `── ${name} · about ${grouped(tokens(content))} tokens`),
    printable(text),
    ...(mark ? [paint('cyan', `── cache mark: ${mark}`)] : []),
  ];
  const tools = prefix.tools.map(
    ({ name, description, schema }) => `${name}: ${description}\n  ${JSON.stringify(schema)}`,
  );
  const others = Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : `${key} ${value}`));
  return [
    ...part('tools', prefix.tools, tools.join('\n')),
    ...part('system', prefix.system, prefix.system, prefix.mark),
    ...turns.flatMap((turn) =>
      part(
        turn.role,
        turn.content,
        typeof turn.content === 'string' ? turn.content : turnText(turn),
        turn.role === 'user' ? turn.mark : undefined,
      ),
    ),
    paint(
      'bold',
      `About ${grouped(requestTokens(request))} tokens in all, at ${BYTES_PER_TOKEN} bytes each · ${others.join(' · ')}`,
    ),
  ].join('\n');
}

function askText(ask: Ask): string {
  if (ask.type === 'dashboard') return 'the network for its dashboard';
  if (ask.type === 'model')
    return `the model to ${ask.purpose}, in about ${grouped(requestTokens(ask.request))} tokens`;
  return `the network for ${ask.operations.map(({ name }) => name).join(', ')}`;
}

function waitText({ ask, result, calls, history }: Session): string {
  const last = history.turns.at(-1)?.content;
  const note =
    ask?.type === 'model' && typeof last === 'string' && /^(Your last reply|The last request)/.test(last)
      ? `, and tells it: ${clip(last, 160)}`
      : '';
  if (ask) return `asks ${askText(ask)}${note}`;
  const changed = Object.keys(result.changes).join(' and ');
  return (
    result.failure ??
    `ended after ${counted(calls, 'model call')}, with ${changed ? `new ${changed}` : 'nothing changed'}`
  );
}

function answerText(answer: SessionEvent, { history, cohort }: Session): string[] {
  if (answer.type === 'perceived') {
    const { sections } = answer.dashboard;
    if (sections.timeline) return [`sees ${counted(Object(sections.timeline.view).length, 'post')} on its timeline`];
    if (!sections.feeds) return [`sees ${Object.keys(sections).join(', ') || 'an empty dashboard'}`];
    const { feed, replies } = sections.feeds.view as Feeds;
    return [`sees ${counted(feed.length, 'post')} and ${counted(replies.length, 'reply', 'replies')}`];
  }
  if (answer.type === 'replied') {
    const { stop, content, error } = answer.reply;
    return [...(stop === 'end' ? [] : [`(${stop})`]), error ?? blocksText(content)];
  }
  if (!cohort.definition.callsTools) return answer.outcomes.map(({ text }) => text);
  const results = history.turns.findLast((turn) => turn.role === 'user' && typeof turn.content !== 'string')?.content;
  const asked = history.turns.findLast((turn) => turn.role === 'assistant');
  const calls = callsOf(asked?.content ?? []);
  if (!Array.isArray(results)) return [];
  return results.map((result, index) => `${calls[index]?.name}: ${'text' in result ? result.text : ''}`);
}

function shortened(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.trim());
  const rest = lines.length > LINES_SHOWN + 1 ? [`(${counted(lines.splice(LINES_SHOWN).length, 'more line')})`] : [];
  return [...lines.map((line) => clip(line, 400)), ...rest];
}

/** On a terminal, a long line breaks between words, and goes on under its own indent. */
function wrapped(line: string): string {
  const indent = `${/^ */.exec(line)?.[0]}  `;
  const width = (process.stdout.columns ?? 0) - indent.length;
  if (width < NARROWEST || line.length <= process.stdout.columns) return line;
  const pieces = line.trim().match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{1,${width}}`, 'gsu')) ?? [];
  return indent.slice(2) + pieces.join(`\n${indent}`);
}

export function moveText({ session, from, answer }: Move): Painted {
  return [
    `${paint('bold', `${from} → ${session.state}`)} ${paint('dim', `on ${answer.type}`)}`,
    ...answerText(answer, session)
      .flatMap(shortened)
      .map((line) => wrapped(`    ${printable(line)}`)),
    paint('dim', `  ${waitText(session)}`),
  ].join('\n');
}

export function whereText({ stepper, session, agent }: Workbench): string {
  const { tick, wave } = stepper.moment;
  const { engine, journal } = stepper.run;
  if (stepper.isOver) return `The run is over after ${counted(tick, 'tick')}. Digest ${journal.committed.digest}`;
  const when = `Tick ${tick} of ${stepper.plannedTicks}, ${stepper.wave ? `wave ${wave}` : 'not begun'}, ${minuteOf(timeOf(engine.scenario, tick, wave))}`;
  return `${when}. ${agent.name} is ${session ? `${session.state}: ${waitText(session)}` : 'asleep'}.`;
}

export function costText({ stepper }: Workbench): string {
  const { usd, inputTokens, cachedTokens, outputTokens, unpricedCalls } = stepper.run.tape.spend;
  const unpriced = unpricedCalls > 0 ? `, and ${counted(unpricedCalls, 'call')} with no known price` : '';
  return `${dollars(usd)} spent here${unpriced}: ${grouped(inputTokens)} tokens in (${grouped(cachedTokens)} from cache), ${grouped(outputTokens)} out.`;
}

export function changeText(before: ModelRequest, after: ModelRequest): Painted {
  const text = ({ turns }: ModelRequest) => `${turns[0]?.content}\n`;
  const { hunks } = structuredPatch('', '', text(before), text(after), '', '', { context: 1 });
  const colour = (line: string) => paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line);
  return hunks.map(({ lines }) => lines.map(colour).join('\n')).join('\n...\n') || 'The prompt is the same.';
}
