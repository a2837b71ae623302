about: A particle exactly on a wall is pushed the wrong way, or a type index goes unchecked.
tags: fault
system: {file: data/on-a-wall.xyz}
method:
  name: external
  fields:
    - style: wall
      potential: lj
      walls: [{shape: plane, origin: [1, 0, 0], normal: [1, 0, 0]}]
      params: {A: {epsilon: 1, sigma: 1, r_cut: 2.5, r_extrap: 1}}
properties: bad-type
