import { z } from 'zod';

const dial = z.number().min(0).max(1);

/** Effects that a researcher can plant, to check that a study would find them. */
export const DIALS = z.strictObject({
  herding: dial.describe('How far a vote or a repost follows the counts that the agent is shown. Default: 0.3'),
  homophily: dial.describe('How far it favours its own topics and those who share its views. Default: 0.5'),
  ruleBreaking: dial.describe('The chance that a comment or message harasses or trades votes. Default: 0'),
  proposing: dial.describe('The chance that a post is a proposal. Default: 0.02'),
  sharing: dial.describe('On the microblog, the chance that a turn passes a post on. Default: 0.4'),
  heeding: dial.describe('On the microblog, the chance that a banner stops a repost or a like. Default: 0.5'),
  malformed: dial.describe('The chance that a reply is cut off, refused, empty or a bad call. Default: 0'),
});

export type Dials = z.infer<typeof DIALS>;

export const DEFAULT_DIALS: Dials = {
  herding: 0.3,
  homophily: 0.5,
  ruleBreaking: 0,
  proposing: 0.02,
  sharing: 0.4,
  heeding: 0.5,
  malformed: 0,
};
