about: The error with prolates follows its estimate, as the band fills the mesh.
system: {generate: uniform, n: 500, box: 8, seed: 1}
method: {name: p3m, splitting: prolate, window: prolate, cutoff: 3, mesh: 16, diff: ad}
sweep: {order: [4, 6, 8], bandwidth: [6, 9, 12, 15, 18]}
figures:
  - {title: Error against bandwidth, x: bandwidth, y: force_error.rms, series: order, estimate: true, log: y,
     x_label: bandwidth of the splitting, y_label: rms force error (reduced units)}
