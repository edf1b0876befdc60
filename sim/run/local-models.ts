import { pin } from '../../runtime/model/local/weights.js';
import type { Provider } from '../../runtime/model/provider.js';
import { splitModel } from '../../runtime/model/request.js';
import type { Scenario } from '../scenarios/scenario.js';

type Own = Record<string, Provider>;

/** A model's name as a run keeps it. Only a local one changes, and a plugin that is called `local` keeps its name. */
export async function pinned(model: string, own: Own, place = '--model'): Promise<string> {
  const isBuiltIn = splitModel(model).provider === 'local' && !Object.hasOwn(own, 'local');
  return isBuiltIn ? pin(model, place, place.startsWith('--')) : model;
}

/** A scenario with each of its local models pinned. `flag` is the model that a flag gave, if any. */
export async function withPinnedModels(
  scenario: Scenario,
  own: Own,
  flag?: string,
  embedderFlag?: string,
): Promise<Scenario> {
  const { embedder } = scenario;
  const change = async <User extends { model?: string }>(user: User, place: string): Promise<User> =>
    user.model ? { ...user, model: await pinned(user.model, own, user.model === flag ? undefined : place) } : user;
  const cohorts = [];
  for (const cohort of scenario.cohorts) cohorts.push(await change(cohort, `cohort "${cohort.name}"`));
  const labels = [];
  for (const label of scenario.labels ?? []) labels.push(await change(label, `label "${label.name}"`));
  return {
    ...scenario,
    cohorts,
    ...(scenario.labels && { labels }),
    ...(embedder && { embedder: await pinned(embedder, own, embedder === embedderFlag ? '--embedder' : 'embedder') }),
    ...(scenario.officials && { officials: await change(scenario.officials, 'officials') }),
  };
}
