# How far does a false claim travel, and do a warning or its removal at tick 3 hold it back?
# Run it with "stoa experiment rumour". The town and the claim are invented.
# The offline model heeds a warning because its dial says so; a language model does as it will.

scenario:
  platform: microblog
  ticks: 12
  graph: { scaleFree: 3 }
  timeline:
    - { from: following, size: 8 }
    - { from: others, size: 2, weight: post.reposts + 1 }
  cohorts:
    - generate: 200 # or your own people, as "souls: ./survey.csv"
      activity: 0.25
  interventions:
    - &claim
      at: 0
      post: { name: rumour, by: mostFollowed, body: The waterworks has known for a month that our tap water is unsafe. }

seeds: 10
arms:
  alone: {}
  warned:
    interventions:
      - *claim
      - { at: 3, banner: { post: rumour, text: Independent tests found nothing wrong with the water. } }
  removed:
    interventions:
      - *claim
      - { at: 3, remove: { post: rumour } }
metrics:
  - { name: size, metric: cascadeSize, post: rumour }
  - { name: readers, metric: reach, post: rumour }
  - { name: depth, metric: cascadeDepth, post: rumour }
