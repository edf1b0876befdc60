/** The topics of generated regulars and publishers, which are also the tags of the bundled articles. */
export const DEVELOPER_TOPICS = [
  'accessibility',
  'build tools',
  'compilers',
  'databases',
  'incidents',
  'machine learning',
  'networking',
  'observability',
  'open source',
  'performance',
  'security',
  'testing',
];
