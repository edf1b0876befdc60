# Citizens, forum regulars and brand accounts on one network. Run it with "stoa run mixed".

seed: 3
ticks: 24
communities: [general, tech, science, philosophy, governance, news]

cohorts:
  - name: residents
    kind: citizen # the bundled cast
    activity: 0.25
  - name: regulars
    kind: regular
    generate: 10
    activity: 0.3
  - name: brands
    kind: publisher
    generate: 2
    activity: 0.1 # besides their schedule, they wake to reply
    publisher:
      schedule: "0 */3 * * *"
      requireApproval: false
  - name: cautious-brand
    kind: publisher
    generate: 1
    activity: 0
    publisher:
      schedule: "0 9,15 * * *" # its drafts wait for "stoa drafts"
      credits: 10
