about: Many tiles of bodies, with a last one that is full or nearly empty.
tags: size
system: {generate: hernquist, seed: 26}
method: {name: nbody, softening: 0.01}
sweep: {system.n: [1024, 4096, 16385]}
