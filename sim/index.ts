export { InputError, Pause } from '../runtime/errors.js';
export type { Price, Prices } from '../runtime/model/prices.js';
export { type Completion, type Provider, ProviderError, type Usage } from '../runtime/model/provider.js';
export type { Block, ModelRequest, Reply, Turn } from '../runtime/model/request.js';
export { diff, type RunDiff } from './analysis/diff.js';
export { METRIC_NAMES, type Metrics, type TickMetrics } from './analysis/metrics.js';
export type { OwnMetric } from './analysis/own-metrics.js';
export type { PublishedFigure } from './analysis/published.js';
export { type MetricsOptions, type RunMetrics, readMetrics } from './analysis/read-metrics.js';
export { type DraftOptions, drafts } from './drafts.js';
export type { ExperimentInput } from './experiment/design.js';
export {
  type ExperimentEstimate,
  estimateExperiment,
  estimatePower,
  type PowerEstimate,
} from './experiment/estimate.js';
export { type ExperimentOptions, experiment } from './experiment/experiment.js';
export { type ExperimentReplay, replayExperiment } from './experiment/replay.js';
export { type Contrast, type ExperimentResult, readExperiment } from './experiment/results.js';
export type { Tables } from './export/columns.js';
export { type Exported, type ExportOptions, exportRun } from './export/export.js';
export { init } from './init.js';
export { type Audit, type AuditOptions, auditMining } from './mining/audit.js';
export { drainMining } from './mining/brief.js';
export { type MiningRun, readMining } from './mining/folder.js';
export { type MineOptions, type MineResult, mine } from './mining/mine.js';
export { type Report, type ReportOptions, report } from './report/report.js';
export { type Viewer, type ViewOptions, view } from './report/view.js';
export { resume } from './resume.js';
export { type Answer, type AskOptions, ask } from './run/ask.js';
export { type Diagnosis, type DoctorOptions, doctor } from './run/doctor.js';
export { type Estimate, estimate } from './run/estimate.js';
export { type ForkOptions, fork } from './run/fork.js';
export type { Progress, ProviderOptions, RunOptions } from './run/options.js';
export type { Plugin } from './run/plugins.js';
export { type ReplayResult, replay } from './run/replay.js';
export type { ResumeOptions } from './run/resume.js';
export { simulate } from './run/simulate.js';
export type { RunSummary } from './run/summary.js';
export type { ScenarioInput } from './scenarios/schema.js';
export { type ServeOptions, type Serving, serve } from './serve/serve.js';
export { type PostSummary, readPosts, readSessions, readThread } from './show.js';
export {
  checkSouls,
  type GenerateOptions,
  generateSouls,
  type ImportReport,
  importSouls,
  type SoulReport,
} from './souls.js';
export type { Transcript } from './store/transcripts.js';
