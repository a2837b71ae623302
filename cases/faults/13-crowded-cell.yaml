about: A mesh cell has room for a fixed number of charges, and ten thousand lie in one.
tags: fault
system: {generate: blob, n: 24000, box: 10}
method: {name: p3m, order: 3, alpha: 0.2, part: reciprocal}
adapt: all
sweep: {mesh: [4, 5]}  # the blob lies around a node, then between nodes
