// The types that the built-in features add up to, for those who read a journal or a scenario.

import type { CoreEvent } from '../agents/kit/index.js';
import type { ContentEvent, contentInterventions } from './content/index.js';
import type { LogEntry } from './council/index.js';
import type { MessagesEvent, messagesInterventions } from './messages/index.js';
import type { microblogInterventions } from './microblog/index.js';
import type { ModerationEvent, moderationInterventions } from './moderation/index.js';
import type { PublishingEvent } from './publishers/index.js';

/** The events of the engine and of the built-in features, for those who read a journal. A plugin's match no case of it. */
export type KnownEvent = CoreEvent | ContentEvent | MessagesEvent | ModerationEvent | LogEntry | PublishingEvent;

export type BuiltInInterventions = typeof contentInterventions &
  typeof messagesInterventions &
  typeof microblogInterventions &
  typeof moderationInterventions;
