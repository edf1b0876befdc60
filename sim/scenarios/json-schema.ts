import { z } from 'zod';
import { BUILT_IN } from './registry.js';
import { scenarioSchemaOf } from './schema.js';

/** The text of `scenario.schema.json`, with which editors check and complete a scenario. */
export function jsonSchemaText(): string {
  const schema = z.toJSONSchema(scenarioSchemaOf(BUILT_IN), { io: 'input', target: 'draft-7' });
  return `${JSON.stringify({ title: 'Stoa scenario', ...schema }, null, 2)}\n`;
}
