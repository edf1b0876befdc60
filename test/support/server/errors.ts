import type { z } from 'zod';

export type Api = 'anthropic' | 'openai';
export type Failure = { status: number; message: string; type?: string; code?: string | number };

const TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  409: 'conflict_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

/** A request that the real API would not accept. */
export class Refusal extends Error {
  status = 400;
}

export function refuse(message: string, status = 400): never {
  throw Object.assign(new Refusal(message), { status });
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === 'unrecognized_keys') {
    refuse(`${[...issue.path, issue.keys[0]].join('.')}: Extra inputs are not permitted`);
  }
  refuse(`${issue.path.join('.') || 'body'}: ${issue.message}`);
}

/** Records a refusal. Anything else was thrown by a test's callback, and reaches the client as a 500. */
export function failureOf(error: unknown, refusals: string[]): Failure {
  if (!(error instanceof Refusal)) return { status: 500, message: `The test server threw: ${error}` };
  refusals.push(error.message);
  return { status: error.status, message: error.message };
}

export function errorBody(api: Api, { status, message, code, type = TYPES[status] ?? 'api_error' }: Failure) {
  if (api === 'openai') return { error: { message, type, param: null, code: code ?? null } };
  const details = code === undefined ? undefined : { error_code: code };
  return { type: 'error', error: { type, message, details }, request_id: 'req_mock' };
}
