/** The keys of a cohort that say who its people are. */
export const peopleFields = {};
