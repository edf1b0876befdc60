import { EFFORTS, type ModelSettings, splitModel } from '../request.js';

/** The first row that matches holds. A model that is in none takes every effort. */
const FEWER_EFFORTS: [RegExp, readonly string[]][] = [
  [/^claude-(opus|sonnet)-4-6\b/, ['low', 'medium', 'high', 'max']],
  [/^claude-opus-4-5\b/, ['low', 'medium', 'high']],
  [/^claude-(3-|\w+-4-([0-5]|\d{8})\b)/, []],
];

function checkEffort(id: string, effort: string): string | undefined {
  const taken: readonly string[] = FEWER_EFFORTS.find(([models]) => models.test(id))?.[1] ?? EFFORTS;
  if (taken.length === 0) return `${id} takes no effort. Remove "effort".`;
  return taken.includes(effort)
    ? undefined
    : `${id} has no effort ${effort}. Set "effort" to one of ${taken.join(', ')}.`;
}

/** Sonnet 5.5 refuses `disabled`. Its own way to answer with no thinking first is `between_tools`. */
export function thinkingOf({ model, thinking }: ModelSettings) {
  return thinking === 'disabled' && /^claude-sonnet-5-5\b/.test(splitModel(model).id) ? 'between_tools' : thinking;
}

export function checkClaude({ model, thinking, effort, temperature, calling }: ModelSettings): string | undefined {
  const { id } = splitModel(model);
  if (temperature !== undefined) return `${id} takes no temperature. Remove "temperature".`;
  if (calling === 'json') {
    return `${id} would lose its cache with each new schema, and its own tools work. Remove "calling: json".`;
  }
  if (thinking === 'disabled' && /^claude-(sonnet-5-6|opus-5-[56]|fable)/.test(id)) {
    return `${id} always thinks. Remove "thinking: disabled", and lower "effort" to save tokens.`;
  }
  if (
    thinking === 'disabled' &&
    /^claude-((haiku|sonnet)-5-5|opus-5)$/.test(id) &&
    (effort === 'xhigh' || effort === 'max')
  ) {
    return `${id} must think at effort ${effort}. Lower "effort" to high, or remove "thinking: disabled".`;
  }
  if (thinking === 'adaptive' && /^claude-\w+-4-[0-5]\b/.test(id)) {
    return `${id} has no adaptive thinking. Remove "thinking".`;
  }
  return effort && checkEffort(id, effort);
}
