import { defineWording } from '../../agents/kit/index.js';

export const { say, wording } = defineWording('messages', {
  unread: 'You have {{messages}} and {{broadcasts}}. Call get_inbox to read them.',
  unreadOneSort: 'You have {{unread}}. Call get_inbox to read your mail.',
  unreadMessages: ['1 unread private message', '{{count}} unread private messages'],
  unreadBroadcasts: ['1 unread broadcast', '{{count}} unread broadcasts'],
  inbox: 'Inbox:',
  emptyInbox: 'Inbox: nothing unread.',
  readInbox: 'Inbox: nothing unread. The last that you read:',
  message: 'message from {{from}}, {{time}}',
  notice: 'notice from {{from}}, {{time}}',
  broadcast: 'broadcast from {{from}}, {{time}}',
  friendRequest: 'friend request from {{from}}, {{time}}. Answer it with manage_friendship.',
  moreUnread: 'And {{more}} more unread.',
  ties: 'Friends: {{friends}}\nAsking you: {{requests}}\nBlocked: {{blocked}}',
  nobody: '(nobody)',
  steward: 'the Steward',

  notFriends: 'Only friends can send each other messages. Ask {{name}} with manage_friendship, or answer in public.',
  alreadyAsked: 'You have already asked {{name}}, or are friends.',
  blocked: 'You block {{name}}. Unblock it first.',
  strangers: 'Neither of you has answered the other in public yet. Reply to {{name}} first.',
  requestLimit: 'You can make {{most}} friend requests a day. Try again tomorrow.',
  noFriendship: 'There is no friendship with {{name}}. See get_friends.',
  noRequest: 'There is no request from {{name}}. See get_friends.',
  notBlocking: 'You do not block {{name}}.',
  alreadyBlocking: 'You already block {{name}}.',
});
