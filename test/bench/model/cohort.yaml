ticks: 4
waves: 2
cohorts:
  - { souls: ../../../souls/cast, activity: 0.5, rounds: 2 }
