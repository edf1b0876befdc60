import type { ComponentChildren } from 'preact';
import type { PageData } from '../study/report/data.js';
import { Agents, AgentView } from './agents.js';
import { Arms, Effects } from './experiment.js';
import { ForkView } from './fork.js';
import { Forum, ThreadView } from './forum.js';
import { Gates } from './gates.js';
import { Governance } from './governance.js';
import { Atoms, Scores } from './mining.js';
import { Overview } from './overview.js';
import type { Route } from './route.js';
import { SessionView } from './session.js';
import { Tables } from './tables.js';

interface View {
  key: string;
  /** Its name in the menu, or else the key of the entry that it belongs `under`. */
  title?: string;
  under?: string;
  content: ComponentChildren;
}

/** The first is the default. */
export function viewsOf(data: PageData, params: Route['params']): View[] {
  if (data.kind === 'unreadable') return [];
  if (data.kind === 'experiment')
    return [
      { key: 'effects', title: 'Effects', content: <Effects data={data} /> },
      { key: 'arms', title: 'Arms', content: <Arms data={data} /> },
    ];
  if (data.kind === 'mining')
    return [
      { key: 'scores', title: 'Scores', content: <Scores data={data} /> },
      { key: 'atoms', title: 'Atoms', content: <Atoms data={data} params={params} /> },
    ];
  const props = { run: data, params };
  return [
    { key: 'overview', title: 'Overview', content: <Overview run={data} /> },
    { key: 'forum', title: 'Forum', content: <Forum {...props} /> },
    { key: 'thread', under: 'forum', content: <ThreadView {...props} /> },
    { key: 'agents', title: 'Agents', content: <Agents {...props} /> },
    { key: 'agent', under: 'agents', content: <AgentView {...props} /> },
    { key: 'session', under: 'agents', content: <SessionView {...props} /> },
    { key: 'governance', title: 'Governance', content: <Governance {...props} /> },
    { key: 'gates', title: 'Gates', content: <Gates {...props} /> },
    { key: 'tables', title: data.tables.length > 0 ? 'Tables' : undefined, content: <Tables run={data} /> },
    { key: 'fork', title: data.fork && 'Fork', content: <ForkView run={data} /> },
  ];
}
