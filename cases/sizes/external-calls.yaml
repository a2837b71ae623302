about: More calls than a narrow counter or a short cycle holds.
tags: size
system: {generate: uniform, n: 40, box: 5, seed: 36}
method: {name: external, fields: [{style: periodic, params: {A: {A: 1, i: 1, w: 0.05, p: 2}}}]}
properties: repeat
repeats: 1100
