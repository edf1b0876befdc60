// A feed that puts first the posts with the fewest comments and, of two with as many, the newer.
export default {
  feeds: {
    unanswered: { rank: (post) => post.index - 1e6 * post.comments },
  },
};
