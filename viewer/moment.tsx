// The tick at which a view stands, and how a post or a comment stood then.
import type { Contribution, RunData, Steps, Thread } from '../study/report/data.js';
import { counted, tickText, timeText } from './format.js';
import { AgentLink, LabelLinks, SessionLink, useIsGuest } from './links.js';
import { Tag } from './parts.js';
import { adjust, param } from './route.js';

export function valueAt<Value>(steps: Steps<Value> | undefined, tick: number): Value | undefined {
  return steps?.findLast(([from]) => from <= tick)?.[1];
}

/** The tick that the address asks for. With none it is the latest, and so follows a live run. */
export function tickOf({ ticks }: RunData): number {
  const tick = Number.parseInt(param('tick') ?? '', 10);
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

const PLANTED: Record<number, string> = { '1': 'planted vote +1', '-1': 'planted vote −1', '0': 'no vote planted' };

/** Who wrote it and when, how it stood at `tick`, and the way to its prompt. */
export function Byline({
  run,
  item,
  tick,
}: {
  run: RunData;
  item: Contribution & Pick<Thread, 'reposts'>;
  tick: number;
}) {
  const { id, author, session, planted, reposts = [] } = item;
  const isGuest = useIsGuest(author);
  const shared = reposts.filter((each) => each.tick <= tick).length;
  return (
    <>
      <AgentLink name={author} />
      <span title={timeText(item.at)}>{tickText(item.tick)}</span>
      <span class="score">{counted(valueAt(item.scores, tick) ?? 0, run.isMicroblog ? 'like' : 'point')}</span>
      {planted !== undefined && (
        <span title="Agents saw the score with a planted vote. The score here is without it, as in the export.">
          <Tag tone={planted ? 'warn' : undefined}>{PLANTED[planted]}</Tag>
        </span>
      )}
      {shared > 0 && <span class="shared">{counted(shared, 'repost')}</span>}
      {valueAt(item.removals, tick) && <Tag tone="bad">removed</Tag>}
      {item.original !== undefined && <Tag tone="warn">rewritten by a person</Tag>}
      <LabelLinks item={id} labels={item.labels} />
      {session === undefined ? (
        !isGuest && <Tag>no session</Tag>
      ) : (
        <SessionLink agent={author} tick={session} item={id} />
      )}
    </>
  );
}
