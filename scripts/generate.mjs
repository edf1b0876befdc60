// Rewrites the files that follow from the source. A test fails when one of them is stale.
import { writeFileSync } from 'node:fs';
import { jsonSchemaText } from '../dist/sim/scenarios/json-schema.js';

writeFileSync('scenario.schema.json', jsonSchemaText());
