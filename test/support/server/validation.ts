import { parseOrRefuse, refuse } from './errors.js';
import { type MessageRequest, mergedMessages, messageRequest } from './message-shape.js';
import { type ClaudeModel, claudeModel } from './models.js';
import { checkToolSchemas } from './tool-schemas.js';

export const forcesTool = ({ tool_choice }: MessageRequest) => ['any', 'tool'].includes(tool_choice?.type ?? '');

function checkThinking({ model: id, thinking, output_config, max_tokens }: MessageRequest, model: ClaudeModel) {
  const effort = output_config?.effort;
  if (effort && model.efforts?.includes(effort) === false) refuse(`output_config.effort: not supported on ${id}`);
  if (!thinking) return;
  if (!model.thinking.includes(thinking.type)) refuse(`thinking.type: "${thinking.type}" is not supported on ${id}`);
  if (['disabled', 'between_tools'].includes(thinking.type) && (effort === 'xhigh' || effort === 'max')) {
    refuse(`thinking.type: "${thinking.type}" is not supported with effort "${effort}"`);
  }
  if (thinking.type === 'enabled' && thinking.budget_tokens >= max_tokens) {
    refuse('max_tokens: must be greater than thinking.budget_tokens');
  }
}

function checkToolChoice(request: MessageRequest, model: ClaudeModel) {
  if (!forcesTool(request)) return;
  const { tool_choice: choice, tools = [] } = request;
  if (!model.forcedChoice) refuse(`tool_choice: forced tool use is not supported on ${request.model}`);
  if (request.thinking?.type === 'enabled') refuse('tool_choice: forced tool use is not supported with thinking');
  if (!tools.some(({ name }) => choice?.type !== 'tool' || name === choice.name)) refuse('tool_choice: no such tool');
}

function checkToolResults(request: MessageRequest) {
  const seen = new Set<string>();
  const open = new Set<string>();
  const requireAnswers = (path: string) => {
    if (open.size === 0) return;
    refuse(`${path}: tool_use ids were found without tool_result blocks immediately after: ${[...open].join(', ')}`);
  };
  for (const { role, content, index } of mergedMessages(request)) {
    const path = `messages.${index}`;
    for (const block of content) {
      if (block.type === 'tool_use') {
        if (seen.has(block.id)) refuse(`${path}: tool_use ids must be unique: ${block.id}`);
        seen.add(block.id);
        open.add(block.id);
      } else if (block.type === 'tool_result') {
        if (!open.delete(block.tool_use_id)) refuse(`${path}: unexpected tool_use_id: ${block.tool_use_id}`);
        if (block.is_error && !block.content?.length) refuse(`${path}: content cannot be empty if is_error is true`);
      } else if (role === 'user') {
        requireAnswers(path);
      }
    }
    if (role === 'user') requireAnswers(path);
  }
  requireAnswers('messages');
}

function checkPrefill({ model: id, messages }: MessageRequest, model: ClaudeModel) {
  const last = messages[messages.length - 1];
  // A paused search is continued by sending the assistant's turn back.
  if (last.role === 'user' || last.content.some(({ type }) => type === 'server_tool_use')) return;
  if (!model.prefill) refuse(`messages: ${id} does not support assistant message prefill`);
}

function checkMaxTokens(request: MessageRequest, batch: boolean) {
  if (request.max_tokens > 0) return;
  if (batch) refuse('max_tokens: 0 is not allowed in a batch');
  if (forcesTool(request) || request.output_config?.format) {
    refuse('max_tokens: 0 is not allowed with forced tool use or an output format');
  }
}

/** Checks everything but breakpoints and thinking signatures, which need the laid-out prompt. */
export function validate(body: unknown, batch: boolean) {
  const request = parseOrRefuse(messageRequest, body);
  const model = claudeModel(request.model);
  if (batch && request.speed) refuse('speed: not allowed in a batch');
  checkMaxTokens(request, batch);
  checkThinking(request, model);
  checkToolChoice(request, model);
  checkToolSchemas(request);
  checkToolResults(request);
  checkPrefill(request, model);
  return { request, model };
}
