# How large must a committed minority be to convert everyone? Xie et al. put the threshold near 10%.
# stoa experiment threshold.yaml --plugin naming.mjs --no-transcripts
scenario:
  platform: [naming]
  naming: { committed: minority }
  ticks: 300
  waves: 1
  cohorts:
    - { name: majority, kind: player, generate: 372 }
    - { name: minority, kind: player, generate: 28 }

seeds: 20
arms:
  7-percent: {}
  12-percent:
    cohorts:
      - { name: majority, generate: 352 }
      - { name: minority, generate: 48 }
metrics: [converted, shareOfNew]
