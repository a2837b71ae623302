about: At order 7 on a very fine mesh, the error estimate cancels to NaN or zero.
tags: fault
system: {generate: uniform, n: 300, box: 10, min_distance: 0.6}
method: {name: p3m, mesh: 32, order: 7, alpha: 0.16, part: reciprocal}
properties: estimate
