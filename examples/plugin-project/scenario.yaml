# Run it with "npm start".
platform: [forum, thanks]
constitution: false
ticks: 6
cohorts:
  - name: friends
    activity: 1
    souls:
      ada: |
        # ada
        ## Identity
        A surveyor who trusts a measurement over a story.
        ## Values
        - Give credit where it is due.
        ## Interests
        - community: general
        - maps
        ## Voice
        Dry and brief.
        ## Boundaries
        Never flatters.
  - name: others
    generate: 6
