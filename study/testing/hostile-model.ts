import { CALLS_PER_ROUND, JSON_CALLS_PER_ROUND } from '../../agents/tools/calls.js';
import type { OfferedTool } from '../../agents/tools/specs.js';
import type { ModelRequest, Reply } from '../../runtime/model/request.js';
import { marked, textsOf } from './invariants.js';
import { calling } from './scripted.js';

/** What the model writes, and which of the ids and names before it it picks. Both lists repeat. */
export interface Conduct {
  texts: string[];
  picks: number[];
}

/** Calls every tool in turn, with hostile text in each argument that takes any. */
export class HostileModel {
  private turn = 0;
  private drawn = 0;

  constructor(
    private readonly conduct: Conduct,
    /** It grows by each argument that gets text, whose place in it is the source of that text. */
    private readonly sources: string[],
    /** The values for an argument that names an agent or a community. */
    private readonly names: Record<string, readonly string[]>,
  ) {}

  reply(request: ModelRequest, tools: readonly OfferedTool[], exampleOf: (tool: string) => object | undefined): Reply {
    const ids = [
      ...textsOf(request)
        .join()
        .matchAll(/\[id: ([\w-]+)\]/g),
    ].map(([, id = '']) => id);
    const calls: Parameters<typeof calling> = [];
    const most = request.settings.calling ? JSON_CALLS_PER_ROUND : CALLS_PER_ROUND;
    for (let tried = 0; tried < tools.length && calls.length < most; tried++) {
      const tool = tools[this.turn++ % tools.length] as OfferedTool;
      const args = this.argsOf(tool, ids, Object(exampleOf(tool.spec.name)));
      if (tool.required.every((key) => args[key] !== undefined)) calls.push([tool.spec.name, args]);
    }
    return calling(...calls);
  }

  private pick<T>(values: readonly T[]): T | undefined {
    const { picks } = this.conduct;
    return values[(this.drawn + (picks[this.drawn++ % picks.length] ?? 0)) % values.length];
  }

  private argsOf({ spec, properties, required }: OfferedTool, ids: string[], example: Record<string, unknown>) {
    const valueFor = (key: string): unknown => {
      const { type, isId, names, enum: choices, minimum = 0, minLength = 0, pattern, format } = Object(properties[key]);
      const isText = type === 'string' && !isId && !names && !choices && !pattern && !format;
      if (!isText && key in example) return example[key];
      if (!required.includes(key) && !(isText && this.pick([true, false]))) return undefined;
      if (isId || names || choices)
        return this.pick(isId ? ids : (choices ?? names.flatMap((name: string) => this.names[name] ?? [])));
      if (!isText) return { boolean: false, array: [], object: {} }[type as string] ?? minimum;
      const source = `"${key}" of ${spec.name}`;
      if (!this.sources.includes(source)) this.sources.push(source);
      // The number keeps two texts from being the same.
      return `${marked(this.sources.indexOf(source), this.pick(this.conduct.texts) ?? '')}${this.drawn}`.padEnd(
        minLength,
        '.',
      );
    };
    return Object.fromEntries(
      Object.keys(properties)
        .map((key) => [key, valueFor(key)])
        .filter(([, value]) => value !== undefined),
    );
  }
}
