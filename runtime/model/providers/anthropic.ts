import Anthropic from '@anthropic-ai/sdk';
import { type Completion, type Provider, ProviderError } from '../provider.js';
import { type ModelSettings, splitModel } from '../request.js';
import { fromMessage, toParams } from './anthropic-wire.js';
import { type Endpoint, errorInside, statusError, TIMEOUT_MS, viaSdk } from './http-errors.js';

/** An error in a batch's results has a type and no status. */
const STATUS_OF: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
};

function check({ model, thinking, effort }: ModelSettings): string | undefined {
  const { id } = splitModel(model);
  if (thinking === 'disabled' && /^claude-((sonnet|opus)-5-[56]|fable)/.test(id)) {
    return `${id} always thinks. Remove "thinking: disabled", and lower "effort" to save tokens.`;
  }
  if (thinking === 'disabled' && id === 'claude-haiku-5-5' && (effort === 'xhigh' || effort === 'max')) {
    return `${id} must think at effort ${effort}. Lower "effort" to high, or remove "thinking: disabled".`;
  }
  if (thinking === 'adaptive' && /^claude-\w+-4-[0-5]\b/.test(id)) {
    return `${id} has no adaptive thinking. Remove "thinking".`;
  }
  return undefined;
}

export function anthropic(endpoint: Endpoint): Provider {
  // The gateway retries. The SDK must not: it would retry an empty balance, and could submit a batch twice.
  const { messages } = new Anthropic({
    apiKey: endpoint.apiKey,
    authToken: null,
    baseURL: endpoint.baseUrl,
    maxRetries: 0,
    timeout: TIMEOUT_MS,
    logLevel: 'off',
  });

  function resultOf({ result }: Anthropic.Messages.MessageBatchIndividualResponse): Completion | ProviderError {
    if (result.type === 'succeeded') return fromMessage(result.message);
    if (result.type !== 'errored') return new ProviderError('transient', `the batch item was ${result.type}`);
    return statusError(STATUS_OF[result.error.error.type] ?? 500, result.error, endpoint);
  }

  return {
    check,
    cacheMinutes: 60,
    complete: (request) =>
      viaSdk(endpoint, async () => {
        const message = await messages.create(toParams(request));
        if (Array.isArray(message?.content)) return fromMessage(message);
        throw errorInside(Object(message).error, Object(message).usage !== undefined, endpoint);
      }),
    batches: {
      create: (items) =>
        viaSdk(endpoint, async () => {
          const requests = items.map(({ id, request }) => ({ custom_id: id, params: toParams(request) }));
          return (await messages.batches.create({ requests })).id;
        }),
      list: (since) =>
        viaSdk(endpoint, async () => {
          const found = [];
          // Newest first.
          for await (const { id, created_at, request_counts } of messages.batches.list({ limit: 100 })) {
            if (Date.parse(created_at) < since) break;
            found.push({ id, size: Object.values(request_counts).reduce((sum, count) => sum + count, 0) });
          }
          return found;
        }),
      hasEnded: (id) =>
        viaSdk(endpoint, async () => (await messages.batches.retrieve(id)).processing_status === 'ended'),
      results: (id) =>
        viaSdk(endpoint, async () => {
          const results = new Map<string, Completion | ProviderError>();
          for await (const item of await messages.batches.results(id)) results.set(item.custom_id, resultOf(item));
          return results;
        }),
    },
  };
}
