import type { AgentRow, RunData } from '../study/report/data.js';
import { Entry } from './forum.js';
import { AgentLink, Choice, Empty, matcher, Paged, Search, SessionLink, Stats, Table, Tabs, Tag } from './parts.js';
import { linkTo, type Route } from './route.js';
import { useShelved } from './supply.js';
import { Versions } from './versions.js';
import { figure } from './wording.js';

interface Props {
  run: RunData;
  params: Route['params'];
}

const ORDERS: [key: string, text: string, compare: (a: AgentRow, b: AgentRow) => number][] = [
  ['', 'Most written', () => 0],
  ['karma', 'Most karma', (a, b) => b.karma - a.karma],
  ['sessions', 'Most sessions', (a, b) => b.sessions - a.sessions],
  ['name', 'By name', (a, b) => (a.name < b.name ? -1 : 1)],
];

export function Agents({ run, params: { q, sort = '' } }: Props) {
  const matches = matcher(q);
  const found = run.agents.filter(({ name, cohort }) => matches(`${name} ${cohort}`));
  found.sort(ORDERS.find(([key]) => key === sort)?.[2] ?? (() => 0));
  return (
    <div class="column">
      <h1>Agents</h1>
      <div class="controls">
        <Search label="Search names and cohorts" value={q} />
        <Choice label="Order" param="sort" value={sort} options={ORDERS.map(([key, text]) => [key, text])} />
      </div>
      {found.length === 0 ? (
        <Empty>{q ? 'No agent matches this search.' : 'No agent has joined yet.'}</Empty>
      ) : (
        <Paged of={found} step={50}>
          {(shown) => (
            <Table
              label="Agents"
              head={['Agent', 'Cohort', '#Sessions', '#Posts', '#Comments', '#Karma']}
              rows={shown.map(({ name, cohort, retired, sessions, posts, comments, karma }) => [
                <AgentLink key={name} name={name} />,
                retired ? `${cohort} (retired)` : cohort,
                ...[sessions, posts, comments, karma].map(figure),
              ])}
            />
          )}
        </Paged>
      )}
    </div>
  );
}

function Writing({ run, name }: { run: RunData; name: string }) {
  const written = run.threads
    .flatMap((thread) =>
      [thread, ...thread.comments].filter(({ author }) => author === name).map((item) => ({ thread, item })),
    )
    .sort((a, b) => b.item.at - a.item.at);
  if (written.length === 0) return <Empty>This page holds no post or comment of theirs.</Empty>;
  return (
    <Paged of={written}>
      {(shown) => (
        <div class="card list">
          {shown.map((each) => (
            <Entry key={each.item.id} {...each} tick={run.ticks - 1} />
          ))}
        </div>
      )}
    </Paged>
  );
}

function Past({ run, name, part, version }: { run: RunData; name: string; part: string; version?: string }) {
  const life = useShelved('lives', name, run.digest);
  if (life === undefined) return null;
  if (life === null) {
    const isAgent = run.agents.some((each) => each.name === name);
    return (
      <Empty>
        {isAgent
          ? 'Its soul, memory and sessions were left out of this page. "stoa view" has them.'
          : 'No agent has this name. A guest or the author of a seeded post has no soul, memory or sessions.'}
      </Empty>
    );
  }
  if (part !== 'sessions') return <Versions of={part === 'memory' ? life.memories : life.souls} asked={version} />;
  if (life.sessions.length === 0) return <Empty>It has never woken.</Empty>;
  const changeIn = (tick: number, kind: 'soul' | 'memory') => {
    const index = (kind === 'soul' ? life.souls : life.memories).findLastIndex(
      (each) => each.tick === tick && !each.edited,
    );
    return index > 0 && <a href={linkTo('agent', { name, part: kind, version: index + 1 })}>{kind} </a>;
  };
  return (
    <Paged of={life.sessions} step={50}>
      {(shown) => (
        <Table
          label="Sessions"
          head={['Session', '#Model calls', 'Changed', 'Outcome']}
          rows={shown.map(({ tick, calls, failure }) => [
            <SessionLink key={tick} agent={name} tick={tick}>
              Tick {tick}
            </SessionLink>,
            calls,
            [changeIn(tick, 'memory'), changeIn(tick, 'soul')],
            failure ? `Failed: ${failure}` : 'Done',
          ])}
        />
      )}
    </Paged>
  );
}

const PARTS = { soul: 'Soul', memory: 'Memory', sessions: 'Sessions', writing: 'Writing' };

export function AgentView({ run, params: { name = '', part = 'soul', version } }: Props) {
  const row = run.agents.find((each) => each.name === name);
  const tabs = Object.entries(PARTS).map(([key, text]) => ({
    text,
    href: linkTo('agent', { name, part: key }),
    isCurrent: key === part,
  }));
  return (
    <div class="column">
      <a class="back" href="#agents">
        ← Agents
      </a>
      <h1>
        {name} {row && <Tag>{row.cohort}</Tag>} {row?.retired && <Tag tone="warn">retired</Tag>}
      </h1>
      {row && (
        <Stats
          of={[
            ['Sessions', row.sessions],
            ['Posts', row.posts],
            ['Comments', row.comments],
            ['Karma', row.karma],
          ]}
        />
      )}
      <Tabs label="Parts of this agent" tabs={tabs} />
      {part === 'writing' ? <Writing run={run} name={name} /> : <Past {...{ run, name, part, version }} />}
    </div>
  );
}
