# stoa run scenario.yaml --plugin unanswered.mjs
feed: unanswered
ticks: 12
cohorts:
  - generate: 30
    activity: 0.5
