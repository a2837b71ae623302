about: The system of p3m-error-1e-2, with a new box on every call.
system: {generate: uniform, n: 1048576, box: 101.59366732596476, seed: 1}
method: {name: p3m, mesh: 128, order: 5, diff: ad, alpha: 0.8, part: reciprocal}
motion: {strain: 1e-5}
limits: {force_error: 1e-2, reason: the error at which this time is quoted}
precisions: single
