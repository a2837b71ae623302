about: More calls than a narrow counter or a short cycle holds.
tags: size
system: {generate: plummer, n: 40, seed: 34}
method: {name: nbody}
properties: repeat
repeats: 1100
