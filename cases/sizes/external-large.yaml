about: More particles than 16 and 20 bits count.
tags: [size, large]
system: {generate: uniform, box: 100, types: 2, seed: 30}
method:
  name: external
  fields:
    - {style: periodic, params: {A: {A: 1, i: 1, w: 0.05, p: 20}}}
    - {style: electric, params: {B: {Ex: 0.5, Ez: 1}}}
sweep: {system.n: [65536, 1048583]}
