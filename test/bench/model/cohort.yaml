ticks: 4
waves: 2
cohorts:
  - { souls: ../../../souls/cast, rounds: 2 }
