about: The mesh part of 2^20 charges, from coarse to fine, beside OpenMM and GROMACS.
# No pair is within the peers' shortest cutoff, so their forces are the reciprocal part alone.
system: {generate: uniform, n: 1048576, box: 101.59366732596476, min_distance: 0.25, seed: 1}
method: {name: p3m, diff: ad, alpha: 0.8, part: reciprocal}
backends: gpu
precisions: single
sweep:
  - {mesh: 96, order: 5}
  - {mesh: 128, order: 4}
  - {mesh: 128, order: 5}
  - {mesh: 160, order: 5}
  - {mesh: 160, order: 6}
  - {mesh: 192, order: 5}
  - {mesh: 192, order: 7}
figures:
  - {title: Time against measured error, x: force_error.rms, y: time.median_s, front: true,
     series: [backend, precision], x_label: rms force error (reduced units), y_label: time (µs),
     y_unit: 1e-6, log: xy}
