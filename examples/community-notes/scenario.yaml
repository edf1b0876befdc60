# stoa run scenario.yaml --plugin notes.mjs
platform: [forum, messages, notes]
ticks: 12
cohorts:
  - generate: 30
    activity: 0.5
    gates: [exact-duplicate, repetitive-title, filler]
