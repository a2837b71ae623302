about: One particle among a million is skipped, which no rms error shows.
tags: [fault, large]
system: {generate: uniform, n: 1048583, box: 100}
method: {name: p3m, mesh: 16, order: 3, alpha: 0.05, part: reciprocal}
adapt: all
