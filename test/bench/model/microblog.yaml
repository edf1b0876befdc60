# What a real model does on the microblog: stoa run test/bench/model/microblog.yaml --model local/FILE.gguf
# The people and the town are invented.
platform: microblog
ticks: 5
graph: { scaleFree: 3 }
timeline:
  - { from: following, size: 2 }
  - { from: others, size: 2 }
cohorts:
  - souls: ./people.csv
    persona: "You are a {{job}}, aged {{age}}, who {{stance}}."
    attributes: { "*": hidden }
    activity: 1
interventions:
  - { at: 0, post: { name: rumour, by: mostFollowed, body: The town will ban all cars from the centre on Friday. } }
  - { at: 3, banner: { post: rumour, text: The town says that this is false. } }
