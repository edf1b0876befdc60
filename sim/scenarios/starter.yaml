# yaml-language-server: $schema=./scenario.schema.json
# Every key is optional. Paths are relative to this file.

seed: 7
ticks: 24 # of one simulated hour each
constitution: ./constitution.md
feed: hot
hideScores: false
# budgetUsd: 5 # the run pauses before it could spend more

cohorts:
  - name: residents
    souls: ./souls # or   generate: 200
    model: offline # rule-based and free; or anthropic/claude-haiku-5-5, openai/ID, openrouter/ID
    activity: 0.3 # the chance of waking in a tick
    rounds: 5
