import type { ComponentChildren } from 'preact';
import type { Proceeding, RunData } from '../study/report/data.js';
import { AgentLink, Empty, Paged, SessionLink, Tabs, Tag, type Tone } from './parts.js';
import { linkTo, type Route } from './route.js';
import { Versions } from './versions.js';
import { counted, tickText } from './wording.js';

const TONES: Record<string, Tone> = {
  ...{ warn: 'warn', remove: 'bad', suspend: 'bad', overturned: 'good', upheld: 'warn' },
  ...{ passed: 'good', failed: 'bad', vetoed: 'bad', yes: 'good', no: 'bad', veto: 'bad' },
};
const ACTIONS = { dismiss: 'Complaint dismissed', warn: 'Warned', remove: 'Removed', suspend: 'Suspended' };

function Record({
  entry,
  head,
  children,
}: {
  entry: Proceeding;
  head: ComponentChildren;
  children: ComponentChildren;
}) {
  const { tick, officials } = entry;
  return (
    <article class="card">
      <div class="meta">
        {head}
        <span>{tickText(tick)}</span>
        {'private' in entry && <Tag>private message</Tag>}
        {entry.type !== 'decision' &&
          officials.map((agent) => (
            <SessionLink key={agent} agent={agent} tick={tick}>
              {entry.type === 'verdict' ? "Judge's" : "Moderator's"} prompt
            </SessionLink>
          ))}
      </div>
      {children}
    </article>
  );
}

function Case({ entry }: { entry: Extract<Proceeding, { type: 'ruling' | 'verdict' }> }) {
  const { exhibit, pleas, subject, reason } = entry;
  const head =
    entry.type === 'verdict' ? (
      <Tag tone={TONES[entry.outcome]}>Appeal: ruling {entry.outcome}</Tag>
    ) : (
      <Tag tone={TONES[entry.action]}>
        {ACTIONS[entry.action]}
        {entry.action === 'suspend' && entry.days ? ` for ${counted(entry.days, 'day')}` : ''}
      </Tag>
    );
  return (
    <Record entry={entry} head={[head, <AgentLink key="subject" name={subject} />]}>
      {exhibit && (
        <blockquote>
          {exhibit.text}{' '}
          {exhibit.post && (
            <a class="whole" href={linkTo('thread', { id: exhibit.post, comment: exhibit.id })}>
              In its thread
            </a>
          )}
        </blockquote>
      )}
      {[...new Set(pleas)].map((plea) => (
        <p key={plea} class="note">
          {entry.type === 'ruling' ? 'Flag' : 'Appeal'}: {plea}
        </p>
      ))}
      <p class="prose">
        {'provision' in entry && entry.provision && <strong>{entry.provision}. </strong>}
        {reason}
      </p>
    </Record>
  );
}

function Decision({
  entry,
  versions,
}: {
  entry: Extract<Proceeding, { type: 'decision' }>;
  versions: RunData['constitutions'];
}) {
  const { title, proposal, outcome, category, seats, steward, stewardReason, amendment, officials, tick } = entry;
  const promptOf = (office: string) => {
    const agent = officials.find((name) => name.startsWith(`${office} `));
    return agent && <SessionLink agent={agent} tick={tick} />;
  };
  const ballots = [...seats, { seat: 'The Steward', vote: steward, opinion: '', reason: stewardReason ?? '' }];
  return (
    <Record
      entry={entry}
      head={[
        <Tag key="outcome" tone={TONES[outcome]}>
          {outcome}
        </Tag>,
        <span key="category">{category} proposal</span>,
      ]}
    >
      <h2 class="title">
        <a href={linkTo('thread', { id: proposal })}>{title}</a>
      </h2>
      {ballots.map(({ seat, vote, opinion, reason }) => (
        <div key={seat} class="ballot">
          <div class="meta">
            <Tag tone={TONES[vote]}>{vote}</Tag>
            <strong>{seat}</strong>
            {promptOf(seat)}
          </div>
          <div>
            {opinion && <p class="prose">{opinion}</p>}
            {reason && <p class="note">{reason}</p>}
          </div>
        </div>
      ))}
      {amendment && (
        <>
          <blockquote>{amendment.text}</blockquote>
          <div class="meta">
            <a
              href={linkTo('governance', {
                part: 'constitution',
                version: versions.findIndex(({ hash }) => hash === amendment.hash) + 1,
              })}
            >
              {amendment.provision}, in version {amendment.version} of the constitution
            </a>
            {promptOf('Clerk')}
          </div>
        </>
      )}
    </Record>
  );
}

function ProceedingView({ entry, run }: { entry: Proceeding; run: RunData }) {
  if (entry.type === 'decision') return <Decision entry={entry} versions={run.constitutions} />;
  if (entry.type !== 'emergency') return <Case entry={entry} />;
  return (
    <Record entry={entry} head={<Tag tone="warn">Emergency act of the Steward</Tag>}>
      <p class="prose">{entry.text}</p>
    </Record>
  );
}

export function Governance({
  run,
  params: { part = 'moderation', version },
}: {
  run: RunData;
  params: Route['params'];
}) {
  const isCase = ({ type }: Proceeding) => type === 'ruling' || type === 'verdict';
  const [cases, decisions] = [run.proceedings.filter(isCase), run.proceedings.filter((each) => !isCase(each))];
  const parts = {
    moderation: `Moderation (${cases.length})`,
    council: `Council (${decisions.length})`,
    constitution: `Constitution (${run.constitutions.length})`,
  };
  const entries = part === 'council' ? decisions : cases;
  return (
    <div class="column">
      <h1>Governance</h1>
      <Tabs
        label="Parts of governance"
        tabs={Object.entries(parts).map(([key, text]) => ({
          text,
          href: linkTo('governance', { part: key }),
          isCurrent: key === part,
        }))}
      />
      {part === 'constitution' ? (
        <Versions of={run.constitutions} asked={version} />
      ) : entries.length === 0 ? (
        <Empty>{part === 'council' ? 'The council has decided nothing.' : 'The moderator has ruled on nothing.'}</Empty>
      ) : (
        <Paged of={entries}>
          {(shown) => shown.map((entry) => <ProceedingView key={entry.id} entry={entry} run={run} />)}
        </Paged>
      )}
    </div>
  );
}
