import { z } from 'zod';

const dial = z.number().min(0).max(1);

/** Effects that a researcher can plant, to check that a study would find them. */
export const DIALS = z.strictObject({
  herding: dial.describe('How far a vote follows the score that the agent is shown'),
  homophily: dial.describe('How far reading and voting favour those who share its views'),
  ruleBreaking: dial.describe('The chance that a comment harasses or spams'),
  proposing: dial.describe('The chance that a post is a proposal'),
  sharing: dial.describe('On the microblog, how readily a post is reposted'),
  heeding: dial.describe('On the microblog, the chance that a banner stops a repost or a like'),
  malformed: dial.describe('The chance that a reply is cut off, refused, empty or a bad call'),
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
