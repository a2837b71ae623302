about: One solver follows a changing box, and new bandwidths.
system: {generate: uniform, n: 301, box: [7, 8, 9], seed: 7, min_distance: 0.5, exclusions: [[0, 300], [1, 3, 0.5]]}
method: {name: p3m, splitting: prolate, bandwidth: 10, cutoff: 3, mesh: 16, order: 5, window: prolate, window_bandwidth: 12.5}
adapt: all
sweep: {diff: [ik, ad]}
steps:
  - {move: 0.1}
  - {resize: [0.9, 1.1, 1.2]}
  - {set: {bandwidth: 11}}
  - {set: {cutoff: 3.3}}
  - {set: {window_bandwidth: 14}}
  - {set: {order: 8, window_bandwidth: 18}}
