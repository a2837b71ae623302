about: Coordinates in float lose the far end of a long box; the floor that they set is reported.
tags: fault
system: {file: data/long-box.xyz}
method: {name: p3m, mesh: [8, 8, 8000], order: 5, alpha: 0.4, cutoff: 4.5}
adapt: [order, cutoff]
properties: float-floor
