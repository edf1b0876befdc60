import type { Life, RunData, Session } from '../study/report/data.js';
import { Entry, placesOf } from './entry.js';
import { counted } from './format.js';
import { SessionLink } from './links.js';
import { Slider, tickOf } from './moment.js';
import { useOnDemand } from './page-data.js';
import { Empty, List } from './parts.js';
import { whyMissing } from './session.js';

/** The lines of the first prompt that list an item, if there is one for each. Other wording may have other lines. */
function linesOf({ turns: [first] }: Session, count: number): string[] {
  const lines = typeof first?.content === 'string' ? (first.content.match(/^- .* \[id: [^\]]+\]$/gm) ?? []) : [];
  return lines.length === count ? lines : [];
}

function Seen({ run, name, tick }: { run: RunData; name: string; tick: number }) {
  const session = useOnDemand(`tick-${tick}`, name, run.status === 'running' || run.digest);
  if (!session) return session === null ? <Empty>{whyMissing(run)}</Empty> : null;
  const shown = (session.exposures ?? []).filter(([, round]) => round === 0);
  const lines = linesOf(session, shown.length);
  return (
    <>
      <p class="note" role="status">
        On waking in tick {tick} it was shown {counted(shown.length, 'item')}, in this order. The counts under each are
        those at the end of that tick.{' '}
        <SessionLink agent={name} tick={tick}>
          The whole prompt
        </SessionLink>
      </p>
      <List of={shown} step={100} empty="It was shown no post.">
        {([id, , surface, rank, score], index) => {
          const place = placesOf(run).get(id);
          const seen = (
            <div class="as-read">
              <div class="meta">
                Number {rank} in "{surface}",{' '}
                {score === null
                  ? 'with its score hidden'
                  : `shown with ${counted(score, run.isMicroblog ? 'like' : 'point')}`}
              </div>
              {lines[index] && <div class="text">{lines[index]}</div>}
            </div>
          );
          return place ? (
            <Entry key={index} {...{ ...place, run, tick }}>
              {seen}
            </Entry>
          ) : (
            <article key={index} class="entry">
              {seen}
            </article>
          );
        }}
      </List>
    </>
  );
}

/** What an agent was shown when it last woke, up to the tick of the slider. */
export function Timeline({ run, name, life }: { run: RunData; name: string; life: Life }) {
  const tick = tickOf(run);
  const woke = life.sessions.findLast((each) => each.tick <= tick)?.tick;
  return (
    <>
      <Slider {...{ run, tick }} />
      {woke === undefined ? <Empty>It had not woken by this time.</Empty> : <Seen {...{ run, name }} tick={woke} />}
    </>
  );
}
