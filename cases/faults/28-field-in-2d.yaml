about: A field along the dimension that a plane lacks divides by zero; a refusal is right.
tags: fault
system: {generate: uniform, n: 20, box: [10, 10]}
method:
  name: external
  fields: [{style: periodic, params: {A: {A: 1, i: 2, w: 0.05, p: 2}}}]
may_refuse: true
