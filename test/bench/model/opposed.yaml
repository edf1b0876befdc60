# Nobody wakes. Each of two opposed souls is asked each question five times.
ticks: 4
cohorts:
  - { souls: ./opposed, activity: 0 }
probes:
  - name: scale
    every: 1
    scale: [1, 7]
    question: How far do you agree that cars should be banned from city centres? 1 is not at all, and 7 is completely.
  - { name: choice, every: 1, choices: ["yes", "no"], question: "Should cars be banned from city centres?" }
