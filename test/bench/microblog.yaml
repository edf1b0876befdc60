platform: microblog
graph: { scaleFree: 3 }
timeline:
  - { from: following, size: 5, rank: post.time }
  - { from: others, latest: 50, size: 5, weight: post.reposts + 1 }
