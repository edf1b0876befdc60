import type { CoreEvent } from '../agents/kit/index.js';
import type { ContentEvent } from './content/index.js';
import type { LogEntry } from './council/index.js';
import type { MessagesEvent } from './messages/index.js';
import type { ModerationEvent } from './moderation/index.js';
import type { PublishingEvent } from './publishers/index.js';

/** The events of the engine and of the built-in features, for those who read a journal. A plugin's match no case of it. */
export type KnownEvent = CoreEvent | ContentEvent | MessagesEvent | ModerationEvent | LogEntry | PublishingEvent;
