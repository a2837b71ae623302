about: The mesh's error falls with its spacing and its order as the estimate says.
system: {generate: uniform, n: 500, box: 8, seed: 1}
method: {name: p3m, alpha: 0.8, part: reciprocal}
sweep: {mesh: [12, 16, 24, 32], order: [2, 3, 4, 5, 6, 7]}
precisions: double
figures:
  - {title: Error against mesh, x: mesh, y: force_error.rms, series: order, estimate: true, log: xy,
     x_label: nodes along an edge, y_label: rms force error (reduced units)}
  - {title: Error against order, x: order, y: force_error.rms, series: mesh, estimate: true, log: y,
     x_label: order (nodes in the window), y_label: rms force error (reduced units)}
