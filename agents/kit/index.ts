// All of this is public, as `stoa-sim/kit`, and so must keep working in every later release.
export { assign } from 'xstate';
export { z } from 'zod';
export { addTo, fileUnder, frequencies } from '../../runtime/grouping.js';
export { keywordsOf } from '../../runtime/keywords.js';
export type { Reply } from '../../runtime/model/request.js';
export type { Random } from '../../runtime/random.js';
export { columnOf, correlation, countOf, gini, mean, ratio, sumOf } from '../../runtime/statistics.js';
export { oneLine } from '../../runtime/text.js';
export { TieGraph } from '../../runtime/tie-graph.js';
export { defineWording, type Text, type Worded } from '../../runtime/wording.js';
export {
  askAside,
  askToWrite,
  begin,
  type Conversation,
  hearAside,
  hearText,
  resultOf,
  type SessionInput,
  STRIKES,
} from '../conversation.js';
export type { Draft, Gate, GateContext } from '../gates/gate.js';
export { defineForm, type OfficialInput } from '../officials/hearing.js';
export { defineOffice, type Matter } from '../officials/office.js';
export type { Sitting } from '../officials/sitting.js';
export type { OfflineReply, OfflineRules, Views } from '../offline/views.js';
export { renderSoul } from '../prompt/personality.js';
export { block, idTag, inert, joined, quoted, text } from '../prompt/quote.js';
export type { Operation, Outcome, WriteOptions } from '../session.js';
export { ENDINGS, outcomesIn, REFLECTION, replyIn, sessionSetup, viewIn } from '../setup.js';
export { created, done } from '../tools/results.js';
export {
  type Authored,
  type Context,
  type Feed,
  GUESTS,
  type ItemRef,
  type Needed,
  type PersonInput,
  type Reader,
} from './context.js';
export type { CoreEvent, FeatureEvent } from './events.js';
export { type Arrival, defineFeature, type Feature, type Section, type Setup } from './feature.js';
export { agentName, choice, flag, forgiving, id, idAmong, oneOf, prose, whole } from './fields.js';
export { defineKind, type Kind, type WakingAgent } from './kind.js';
export {
  defineTable,
  type Focus,
  type Metric,
  type Past,
  type RowOf,
  type Streams,
  type Table,
  WHEN,
} from './tables.js';
export {
  defineIntervention,
  defineTool,
  isRefusal,
  type Refusal,
  refusal,
  type Showing,
  type Shown,
  type ShownWith,
  type Tool,
  type Written,
} from './tool.js';
