import OpenAI from 'openai';
import type { Provider } from '../provider.js';
import { type Endpoint, errorInside, TIMEOUT_MS, viaSdk } from './http-errors.js';
import { type Dialect, fromChoice, toParams, usageOf } from './openai-wire.js';

export function openAiCompatible(endpoint: Endpoint, dialect: Dialect): Provider {
  const client = new OpenAI({
    apiKey: endpoint.apiKey,
    baseURL: endpoint.baseUrl,
    // These would otherwise come from OPENAI_* variables and go to servers that are not OpenAI's.
    ...(dialect !== 'openai' && { organization: null, project: null }),
    maxRetries: 0,
    timeout: TIMEOUT_MS,
    logLevel: 'off',
  });
  return {
    cacheMinutes: 5,
    complete: (request) =>
      viaSdk(endpoint, async () => {
        const response = await client.chat.completions.create(toParams(request, dialect));
        const choice = response?.choices?.[0];
        // The SDK hands over an error inside a 200 as a success.
        const error = Object(response).error ?? Object(choice).error;
        if (choice?.message && !error && String(choice.finish_reason) !== 'error') return fromChoice(response, choice);
        throw errorInside(error, choice !== undefined || usageOf(Object(response)) !== undefined, endpoint);
      }),
  };
}
