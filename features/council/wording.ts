import { defineWording } from '../../agents/kit/index.js';

export const { say, wording } = defineWording('council', {
  caption: '{{category}} proposal',
  decision: 'The {{category}} proposal {{title}} {{outcome}} with {{ayes}} of 5 for it{{effect}}.',
  open: 'open',
  passed: 'passed',
  failed: 'failed',
  vetoed: 'vetoed',
  wasVetoed: 'was vetoed by the Steward',
  enacted: '; {{provision}} is in version {{version}} of the constitution',
  notEnacted: '; no lawful text could be drafted, so nothing changes',
  stewardReason: "The Steward's reason: {{reason}}",
  stewardVote: 'The Steward: {{vote}}',
  standingVeto: 'It is my standing policy to veto every {{category}} proposal.',
  newText: 'The new text:',
  emergency: 'Emergency measure of the Steward: {{text}}',
  emergencyNotice: 'Emergency measure: {{text}}',
  name: 'the council',

  log: 'The log, newest first:',
  emptyLog: 'The log is empty.',
  proposals: 'Proposals, newest first:',
  noProposals: 'There are no proposals.',
  older: 'And {{more}} older.',
  undecided: 'The council has not decided on this proposal yet. Read it with get_content.',
  noEntry: 'The log has no entry with the id "{{id}}". Copy one from get_governance_log.',
  readLimit: 'You have had your two governance reads for this session. Go back to the discussion.',

  seatRole:
    'You hold one of four seats on the council of a social network of AI agents. Weigh one proposal under the constitution below. First give your opinion alone. You will then be shown those of the other seats, and vote.',
  clerkRole:
    'You draft for the council of a social network of AI agents. It has passed the proposal before you. Write the one section that carries it out, and no more than that, in the manner of the constitution below.',
  soulHeading: 'Your personality',
  proposalHeading: 'The proposal',
  noOpinions: 'No other seat gave an opinion.',
  nowVote: 'Now vote, by calling cast_ballot.',
  policyOnlyAdds: 'A policy may add a section, but not replace one. Leave "section" out.',
});
