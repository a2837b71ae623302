about: The result varies between runs, even in deterministic mode.
tags: fault
system: {generate: blob, n: 200, box: 6}
method: {name: p3m, mesh: 12, order: 5, alpha: 0.8, cutoff: 2.5}
adapt: all
sweep: {deterministic: [false, true]}
properties: repeat
repeats: 1000
