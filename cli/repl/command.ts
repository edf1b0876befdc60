import type { Workbench } from '../../sim/step/workbench.js';
import type { Painted } from './views.js';

export interface Console {
  bench: Workbench;
  batch: boolean;
  /** Prints text that has been made safe. */
  show(text: Painted): void;
  /** Whether Ctrl-C has been pressed during this command. */
  interrupted(): boolean;
}

export interface ReplCommand {
  /** Its arguments: optional in brackets. */
  args?: string;
  help: string;
  /** What Tab offers for its first argument. */
  choices?(bench: Workbench): string[];
  /** Throws an `InputError` before it changes anything, so that a mistyped command costs nothing. */
  run(console: Console, argument: string): void | Promise<void>;
}
