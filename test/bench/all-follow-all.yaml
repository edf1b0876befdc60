# With no others left to show, a timeline must not search the whole past for them.
platform: microblog
graph: { random: 29 }
