about: One expansion follows moving particles, a changing count and new orders.
system: {generate: plummer, n: 1000, seed: 7}
method: {name: scf, nmax: 6, lmax: 4}
adapt: all
steps:
  - {set: {nmax: 13, lmax: 7}}
  - {move: 0.1}
  - {count: 131}
  - {set: {scale: 2, even_l: true}}
  - {count: 1000}
