about: P3M reproduces the forces and energy that ESPResSo stores for its cloud-wall test.
system: {file: $FIELDCHECK_DATA/published/espresso_cloud_wall.xyz}
method: {name: p3m, accuracy: 1e-6}
expect: {forces: file, energy: file, tolerance: 2e-5, reason: the file's `trust`}
