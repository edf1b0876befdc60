import { type ModelSettings, splitModel } from '../request.js';

/** `local` is any other server that speaks this API, such as Azure, Gemini, vLLM, Ollama or llama.cpp. */
export type Dialect = 'openai' | 'openrouter' | 'local';

/** Whether the model is one of OpenAI's hosted ones, through whichever server it is reached. */
export function isOpenAis(id: string, dialect: Dialect): boolean {
  return dialect === 'openai' || /^(?:openai\/)?(?:o\d|gpt-\d)/.test(id);
}

/** GPT-5.6 and later. The major version has one digit, since Azure spells GPT-3.5 as `gpt-35`. */
export function cachesAtBreakpoints(id: string): boolean {
  const [, major = 0, minor = 0] = /^(?:openai\/)?gpt-(\d)(?:\.(\d+))?\b/.exec(id) ?? [];
  return Number(major) > 5 || (Number(major) === 5 && Number(minor) >= 6);
}

/** Claude and OpenAI's reasoning models may refuse a request that has one, through whichever server they are reached. */
function takesTemperature(id: string, dialect: Dialect): boolean {
  if (/^anthropic\/|\bclaude\b/i.test(id)) return false;
  return !isOpenAis(id, dialect) || /\bgpt-[34](?!.*search)/.test(id);
}

/** The settings as both of OpenAI's APIs name them. */
export function wireSettings({ model, thinking, effort, temperature }: ModelSettings, dialect: Dialect) {
  const { id } = splitModel(model);
  return {
    id,
    effort: thinking === 'disabled' ? ('none' as const) : effort,
    sampling: temperature !== undefined && takesTemperature(id, dialect) ? { temperature } : {},
  };
}

export function checkSettings({ model, thinking, temperature }: ModelSettings, dialect: Dialect): string | undefined {
  const { id } = splitModel(model);
  if (temperature !== undefined && !takesTemperature(id, dialect)) {
    return `${id} takes no temperature. Remove "temperature", or use a model that takes one, such as gpt-4.1.`;
  }
  if (thinking === 'disabled' && dialect !== 'openrouter' && id.startsWith('gpt-6-astra')) {
    return `${id} always thinks. Replace "thinking: disabled" with "effort: low".`;
  }
  return undefined;
}
