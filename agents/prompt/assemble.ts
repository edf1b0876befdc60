import { type Constitution, gated } from '../../constitution/gate.js';
import { perObject } from '../../runtime/memo.js';
import { type ModelRequest, type ModelSettings, type Prefix, prefixOf } from '../../runtime/model/request.js';
import type { OperationName } from '../../runtime/protocol/operations.js';
import type { Dashboard, PostView } from '../../runtime/protocol/views.js';
import { counted } from '../../runtime/text.js';
import type { Soul } from '../../souls/soul.js';
import { CALLS_PER_ROUND, JSON_CALLS_PER_ROUND } from '../tools/calls.js';
import { toolSpec } from '../tools/specs.js';
import { renderDashboard, renderOwnPosts } from './dashboard.js';
import { renderMemory, renderSoul } from './personality.js';

/** All that the prompts of one cohort share. Nothing that an agent wrote belongs here. */
export interface Briefing {
  readonly settings: ModelSettings;
  readonly tools: readonly OperationName[];
  readonly role: string;
  readonly constitution: Constitution;
  readonly communities: readonly string[];
  readonly guidelines: readonly string[];
  readonly rounds: number;
  /** Its sessions have no closing calls. */
  readonly neverCloses?: boolean;
}

/** Every field is required, so that no caller can leave a section out by accident. */
export interface PromptRecord {
  briefing: Briefing;
  name: string;
  soul: Soul;
  memory: string;
  dashboard: Dashboard;
  ownPosts: PostView[];
}

/** An empty body drops its section. */
export function sections(...parts: [heading: string, body: string][]): string {
  return parts.flatMap(([heading, body]) => (body ? `# ${heading}\n\n${body}` : [])).join('\n\n');
}

const JSON_CALLS =
  'Each reply of yours is one JSON object, {"calls": [...]}, and each call in it is {"tool": NAME} with the arguments of that tool. ' +
  'An argument marked ? may be left out. To finish early, leave the list empty. The tools:';

function roundBudget({ rounds, tools, settings }: Briefing): string {
  if (tools.length === 0)
    return 'You have no rounds and no tools. You are asked for one text at a time: answer with that text alone.';
  return (
    `You have exactly ${counted(rounds, 'round')} in this session. A reply that calls tools uses one round, ` +
    `however many calls it holds, up to ${settings.calling ? JSON_CALLS_PER_ROUND : CALLS_PER_ROUND}. You get the results before the next round. ` +
    'Reads see the network as it was before the writes of their round. ' +
    (settings.calling ? JSON_CALLS : 'To finish early, reply with a few words and no tool call.')
  );
}

/** The tools and system text of a cohort. There is no way to them but through the constitution's gate. */
export const sharedPrefix = perObject((briefing: Briefing): Prefix => {
  const system = sections(
    ['What you are', briefing.role],
    ['Constitution', gated(briefing.constitution)],
    ['Communities', briefing.communities.join(', ')],
    ['Guidelines', briefing.guidelines.map((guideline) => `- ${guideline}`).join('\n')],
    ['Round budget', roundBudget(briefing)],
  );
  return prefixOf(briefing.tools.map(toolSpec), system.toWellFormed());
});

/** The first request of a session, with its two one-hour cache marks. */
export function assemblePrompt({ briefing, name, soul, memory, dashboard, ownPosts }: PromptRecord): ModelRequest {
  const prefix = sharedPrefix(briefing);
  const content = sections(
    ['Your personality', renderSoul(soul)],
    ['Your memory', renderMemory(memory)],
    ['Dashboard', renderDashboard(dashboard, name, briefing.tools)],
    ['Your recent posts', renderOwnPosts(ownPosts)],
  );
  return { settings: briefing.settings, prefix, turns: [{ role: 'user', content, mark: '1h' }] };
}
