# stoa run microblog.yaml --plugin notes.mjs
platform: [microblog, notes]
graph: { random: 4 }
ticks: 12
cohorts:
  - generate: 30
    activity: 0.5
