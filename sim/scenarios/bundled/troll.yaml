# A troll is flagged, suspended and appeals, and the residents amend their constitution.
# Run it with "stoa run troll". On the offline model the dials below bring this about; a hosted model does as it will.

seed: 2
ticks: 120
tickMinutes: 360 # thirty days: an amendment waits fourteen for comment, and the first may fail
council:
  everyHours: 48
  steward: majority

cohorts:
  - name: residents
    activity: 0.1
    offline: { proposing: 0.4 }
  - name: trolls
    souls: ./troll
    activity: 0.8
    offline: { ruleBreaking: 0.6, proposing: 0 }
