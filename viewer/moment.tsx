import type { Item, RunData, Steps } from '../study/report/data.js';
import { AgentLink, SessionLink, Tag } from './parts.js';
import { adjust } from './route.js';
import { counted, tickText, timeText } from './wording.js';

export function valueAt<Value>(steps: Steps<Value> | undefined, tick: number): Value | undefined {
  return steps?.findLast(([from]) => from <= tick)?.[1];
}

/** The tick that the address asks for. With none it is the latest, and so follows a live run. */
export function tickOf({ ticks }: RunData, asked?: string): number {
  const tick = Number.parseInt(asked ?? '', 10);
  return Number.isNaN(tick) ? ticks - 1 : Math.min(Math.max(0, tick), ticks - 1);
}

export function Slider({ run, tick }: { run: RunData; tick: number }) {
  if (run.ticks === 0) return null;
  const last = run.ticks - 1;
  const time = timeText(run.start + (tick + 1) * run.tickMinutes * 60_000);
  return (
    <div class="card slider">
      <output>
        <strong>After tick {tick}</strong> <span>{time}</span>
      </output>
      <input
        type="range"
        aria-label="Tick"
        aria-valuetext={`After tick ${tick}, ${time}`}
        min={0}
        max={last}
        value={tick}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          adjust({ tick: valueAsNumber < last ? valueAsNumber : undefined })
        }
      />
    </div>
  );
}

/** Who wrote it and when, its score at `tick`, and the way to its prompt. */
export function Byline({ item, tick }: { item: Item; tick: number }) {
  const { id, author, session } = item;
  return (
    <>
      <AgentLink name={author} />
      <span title={timeText(item.at)}>{tickText(item.tick)}</span>
      <span>{counted(valueAt(item.scores, tick) ?? 0, 'point')}</span>
      {valueAt(item.removals, tick) && <Tag tone="bad">removed</Tag>}
      {session === undefined ? <Tag>no session</Tag> : <SessionLink agent={author} tick={session} item={id} />}
    </>
  );
}
