// Moderators' rulings, the council's decisions and the versions of the constitution.
import type { ComponentChildren } from 'preact';
import type { CouncilDecision, ModerationStep, Proceeding, RunData } from '../study/report/data.js';
import { counted, tickText, timeText } from './format.js';
import { AgentLink, SessionLink } from './links.js';
import { List, Paged, Parts, Tag, type Tone } from './parts.js';
import { linkTo, param } from './route.js';
import { Versions } from './versions.js';

const TONES: Record<string, Tone> = {
  warn: 'warn',
  remove: 'bad',
  suspend: 'bad',
  overturned: 'good',
  upheld: 'warn',
  passed: 'good',
  failed: 'bad',
  vetoed: 'bad',
  yes: 'good',
  no: 'bad',
  veto: 'bad',
};
const ACTIONS: Record<string, string> = {
  dismiss: 'Complaint dismissed',
  warn: 'Warned',
  remove: 'Removed',
  suspend: 'Suspended',
};

function LogCard({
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
    <article class={`card ${entry.id === param('entry') ? 'sought' : ''}`}>
      <div class="meta">
        {head}
        <span>{tickText(tick)}</span>
        {'isPrivate' in entry && entry.isPrivate && <Tag>private message</Tag>}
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

const OUTCOMES: Record<string, string> = {
  overturned: 'Overturned on appeal',
  upheld: 'Upheld on appeal',
  unheard: 'An appeal went unheard',
};

function Ruling({ entry, all }: { entry: ModerationStep; all: Proceeding[] }) {
  const linkOf = ({ id }: Proceeding) => linkTo('governance', { part: 'moderation', entry: id });
  const verdicts = all.filter((each): each is ModerationStep => each.type === 'verdict' && each.ruling === entry.id);
  const ruling = all.find(({ id }) => entry.type === 'verdict' && id === entry.ruling);
  const { exhibit, pleas, subject, reason } = entry;
  const head =
    entry.type === 'verdict' ? (
      <Tag tone={TONES[entry.outcome]}>Appeal: ruling {entry.outcome}</Tag>
    ) : (
      <Tag tone={TONES[entry.outcome]}>
        {ACTIONS[entry.outcome]}
        {entry.outcome === 'suspend' && entry.days ? ` for ${counted(entry.days, 'day')}` : ''}
      </Tag>
    );
  return (
    <LogCard entry={entry} head={[head, <AgentLink key="subject" name={subject} />]}>
      {exhibit && (
        <blockquote>
          <bdi>{exhibit.text}</bdi>{' '}
          {exhibit.post && (
            <a class="whole" href={linkTo('thread', { id: exhibit.post, comment: exhibit.id })}>
              In its thread
            </a>
          )}
        </blockquote>
      )}
      {pleas.map(({ agent, text }, index) => (
        <p key={index} class="note plea">
          {entry.type === 'ruling' ? 'Flagged' : 'Appealed'} by <AgentLink name={agent} />: <bdi>{text}</bdi>
        </p>
      ))}
      <p class="prose">
        {entry.provision && <strong>{entry.provision}. </strong>}
        <bdi>{reason}</bdi>
      </p>
      {verdicts.map((verdict) => (
        <p key={verdict.id} class="sequel">
          <a href={linkOf(verdict)}>
            {OUTCOMES[verdict.outcome]}, {tickText(verdict.tick)}
          </a>
          {verdict.outcome === 'overturned' && '. The sanction no longer holds.'}
        </p>
      ))}
      {ruling && (
        <p class="sequel">
          <a href={linkOf(ruling)}>The ruling that was appealed, {tickText(ruling.tick)}</a>
        </p>
      )}
    </LogCard>
  );
}

function Decision({ entry, versions }: { entry: CouncilDecision; versions: RunData['constitutions'] }) {
  const { title, proposal, outcome, category, steward, stewardReason, amendment, officials, tick } = entry;
  const version = versions.findIndex(({ hash }) => hash === entry.constitution) + 1;
  const promptOf = (office: string, text = 'Prompt') => {
    const agent = officials.find((name) => name.startsWith(`${office} `));
    return (
      agent && (
        <SessionLink agent={agent} tick={tick}>
          {text}
        </SessionLink>
      )
    );
  };
  const ballots = [...entry.ballots, { seat: 'The Steward', vote: steward, opinion: '', reason: stewardReason ?? '' }];
  return (
    <LogCard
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
      <p class="note threshold">
        It got {entry.yes + Number(steward === 'yes')} of {counted(ballots.length, 'vote')}, and needed {entry.needed}
        {entry.needsSteward && ", the Steward's among them"}.{outcome === 'vetoed' && ' A veto overrides any count.'}
      </p>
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
      {outcome === 'passed' && !amendment && (
        <p class="sequel">
          {category === 'routine'
            ? 'A routine decision leaves the constitution as it is.'
            : 'It passed and changed nothing: the Clerk gave no amendment that the constitution could take. '}
          {promptOf('Clerk', "Clerk's prompt")}
        </p>
      )}
      {amendment && (
        <>
          <blockquote>{amendment}</blockquote>
          <div class="meta">
            <a
              href={linkTo('governance', {
                part: 'constitution',
                version,
              })}
            >
              {entry.provision}, in version {version} of the constitution
            </a>
            {promptOf('Clerk')}
          </div>
        </>
      )}
    </LogCard>
  );
}

function ProceedingView({ entry, run }: { entry: Proceeding; run: RunData }) {
  if (entry.type === 'decision') return <Decision entry={entry} versions={run.constitutions} />;
  if (entry.type !== 'emergency') return <Ruling entry={entry} all={run.proceedings} />;
  return (
    <LogCard entry={entry} head={<Tag tone="warn">Emergency act of the Steward</Tag>}>
      <p class="prose">{entry.text}</p>
    </LogCard>
  );
}

export function Proceedings({ run, of, empty }: { run: RunData; of: Proceeding[]; empty: string }) {
  return (
    <Paged {...{ of, empty }} step={30 + of.findIndex(({ id }) => id === param('entry'))}>
      {(shown) => shown.map((entry) => <ProceedingView key={entry.id} entry={entry} run={run} />)}
    </Paged>
  );
}

/** The rulings against an agent, without the complaints that were dismissed. */
export function sanctionsOf({ proceedings }: RunData, name: string): Proceeding[] {
  return proceedings.filter((each) => each.type === 'ruling' && each.subject === name && each.outcome !== 'dismiss');
}

function OpenProposals({ run: { proposals, start, ticks, tickMinutes } }: { run: RunData }) {
  const now = start + ticks * tickMinutes * 60_000;
  return (
    <List of={proposals} empty="No proposal waits for a decision.">
      {({ id, title, author, category, tick, due }) => (
        <article key={id} class="entry">
          <h2>
            <a href={linkTo('thread', { id })}>{title}</a>
          </h2>
          <div class="meta">
            <Tag tone="warn">{category} proposal</Tag>
            <AgentLink name={author} />
            <span>{tickText(tick)}</span>
          </div>
          <p class="note">
            {due > now
              ? `It is open for comment until ${timeText(due)}. The council cannot take it up before then.`
              : 'It waits for a meeting of the council, which takes the oldest proposals first.'}
          </p>
        </article>
      )}
    </List>
  );
}

export function Governance({ run }: { run: RunData }) {
  const isCase = ({ type }: Proceeding) => type === 'ruling' || type === 'verdict';
  const [cases, decisions] = [run.proceedings.filter(isCase), run.proceedings.filter((each) => !isCase(each))];
  return (
    <div class="column">
      <h1>Governance</h1>
      <Parts
        label="Parts of governance"
        view="governance"
        parts={[
          [
            'moderation',
            `Moderation (${cases.length})`,
            <Proceedings key="cases" run={run} of={cases} empty="The moderator has ruled on nothing." />,
          ],
          [
            'council',
            `Council (${decisions.length})`,
            <Proceedings key="decisions" run={run} of={decisions} empty="The council has decided nothing." />,
          ],
          ['proposals', `Open proposals (${run.proposals.length})`, <OpenProposals key="open" run={run} />],
          [
            'constitution',
            `Constitution (${run.constitutions.length})`,
            <Versions key="versions" of={run.constitutions} />,
          ],
        ]}
      />
    </div>
  );
}
