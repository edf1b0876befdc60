import seedrandom from 'seedrandom';

const JOBS = ['nurse', 'bus driver', 'teacher', 'baker', 'surveyor', 'student', 'joiner', 'librarian', 'farmer'];
const PLACES = ['a port town', 'the capital', 'a hill village', 'a new suburb', 'a university city'];
const TOPICS = ['cycling', 'housing', 'football', 'gardening', 'local history', 'films', 'cooking', 'birds', 'chess'];
const MANNERS = ['dry and brief', 'warm and talkative', 'sceptical', 'earnest', 'quick to joke'];
const FOLLOWS = 5;

/** Invented people, in the columns of OASIS's Twitter files. Each follows five others, and the first are followed most. */
export function invent(count) {
  const random = seedrandom('people');
  const pick = (list) => list[Math.floor(random() * list.length)];
  return Array.from({ length: count }, (_, id) => {
    const follows = new Set();
    while (follows.size < FOLLOWS) {
      const other = Math.floor(random() ** 2 * count);
      if (other !== id) follows.add(other);
    }
    const description = `A ${pick(JOBS)} of ${20 + Math.floor(random() * 50)} who lives in ${pick(PLACES)}.`;
    return {
      user_id: id,
      name: `person_${id}`,
      username: `person_${id}`,
      following_agentid_list: JSON.stringify([...follows]),
      previous_tweets: '[]',
      user_char: `${description} Reads about ${pick(TOPICS)} every day, and about ${pick(TOPICS)} at weekends. Friends find their posts ${pick(MANNERS)}.`,
      description,
    };
  });
}
