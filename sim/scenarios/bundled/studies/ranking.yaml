# Does a feed that ranks by votes spread scores and followers less evenly than one that ranks by time?
# Run it with "stoa experiment ranking".

scenario:
  ticks: 8
  cohorts:
    - generate: 30
      activity: 0.5

seeds: 10
arms:
  new: { feed: new }
  hot: { feed: hot }
  top: { feed: top }
metrics: [scoreGini, followerGini, activityGini]
