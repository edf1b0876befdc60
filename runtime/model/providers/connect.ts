import { InputError } from '../../errors.js';
import { proxiesFor } from '../../http.js';
import type { Provider } from '../provider.js';

const KEY_VARIABLES = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  openrouter: 'OPENROUTER_API_KEY',
} as const;

const OWN_ADDRESSES = {
  anthropic: 'https://api.anthropic.com',
  openai: 'https://api.openai.com/v1',
  openrouter: 'https://openrouter.ai/api/v1',
};

export type HostedProvider = keyof typeof KEY_VARIABLES;
export const HOSTED_PROVIDERS = Object.keys(KEY_VARIABLES) as HostedProvider[];

export function isHosted(name: string): name is HostedProvider {
  return Object.hasOwn(KEY_VARIABLES, name);
}

function workspaceId(): string | undefined {
  const id = process.env.ANTHROPIC_WORKSPACE_ID?.trim();
  if (id && /[^\w-]/.test(id)) {
    throw new InputError('ANTHROPIC_WORKSPACE_ID holds a space or a character that no id has. Copy the id again.');
  }
  return id || undefined;
}

/** A built-in provider. Its SDK is loaded only now, since most runs need none. */
export async function connect(
  name: HostedProvider,
  baseUrl?: string,
  key?: string,
  timeoutMs?: number,
): Promise<Provider> {
  const variable = KEY_VARIABLES[name];
  const isLocal = name === 'openai' && baseUrl !== undefined && !/(^|\.)openai\.com$/.test(new URL(baseUrl).hostname);
  // The SDK insists on a key, though a local server seldom checks one.
  const apiKey = (key ?? process.env[variable])?.trim() || (isLocal ? 'no-key-given' : '');
  if (!apiKey) {
    throw new InputError(`${variable} is not set, and a cohort uses ${name}. Set it, or use the model "offline".`);
  }
  if (/[^!-~]/.test(apiKey)) {
    throw new InputError(`${variable} holds a space or a character that no key has. Copy the key again.`);
  }
  // A proxy that cannot be used is bad input now, and would look like an outage later.
  proxiesFor(new URL(baseUrl ?? OWN_ADDRESSES[name]));
  const endpoint = { apiKey, baseUrl, timeoutMs };
  if (name === 'anthropic')
    return (await import('./anthropic.js')).anthropic({ ...endpoint, workspaceId: workspaceId() });
  const { openAiCompatible } = await import('./openai.js');
  if (name === 'openai') return openAiCompatible(endpoint, isLocal ? 'local' : 'openai');
  return openAiCompatible({ ...endpoint, baseUrl: baseUrl ?? OWN_ADDRESSES.openrouter }, 'openrouter');
}
