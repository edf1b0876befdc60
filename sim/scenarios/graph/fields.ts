/** The keys of a scenario that say who follows whom at the start. */
export const graphFields = {};
