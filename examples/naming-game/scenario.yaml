# By rule:    stoa run scenario.yaml --plugin naming.mjs
# By a model: add --model, and lower --ticks at first
platform: [naming]
naming: { committed: minority }
ticks: 60
waves: 1
cohorts:
  - { name: majority, kind: player, generate: 32 }
  - { name: minority, kind: player, generate: 8 }
