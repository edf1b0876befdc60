# stoa run scenario.yaml
# The people, the town and its news are invented. The offline model writes English, so add --model for German posts.
platform: microblog
wording: ./de.yaml
ticks: 5
graph: { random: 3 }
articles: ./schlagzeilen.csv
news: 3
cohorts:
  - souls: ./leute.csv
    activity: 0.6
interventions:
  - {
      at: 0,
      post: { by: mostFollowed, body: Die alte Brücke in Flunkerbach soll ab Freitag für immer gesperrt werden. },
    }
probes:
  - name: vertrauen
    question: Wie sehr vertraust du dem, was du hier liest? 1 heißt gar nicht, 7 heißt völlig.
    scale: [1, 7]
    at: [0, 5]
