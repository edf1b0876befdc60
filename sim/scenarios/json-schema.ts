import { z } from 'zod';
import { scenarioSchema } from './schema.js';

/** The text of `scenario.schema.json`, with which editors check and complete a scenario. */
export function jsonSchemaText(): string {
  const schema = z.toJSONSchema(scenarioSchema, { io: 'input', target: 'draft-7' });
  return `${JSON.stringify({ title: 'Stoa scenario', ...schema }, null, 2)}\n`;
}
