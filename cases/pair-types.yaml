about: Sixteen types, each acting on itself and on the next.
system: {generate: uniform, n: 3200, box: [10, 11, 12], types: 16, seed: 3}
method:
  name: pair-mesh
  mesh: [20, 24, 25]
  order: 4
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 1, sigma: 0.9}
    - {types: [A, B], style: gaussian, amplitude: 2, sigma: 1.2}
    - {types: [B, B], style: gaussian, amplitude: 1.25, sigma: 1}
    - {types: [B, C], style: gaussian, amplitude: -3, sigma: 1.1}
    - {types: [C, C], style: gaussian, amplitude: 1.5, sigma: 1.1}
    - {types: [C, D], style: gaussian, amplitude: 4, sigma: 1}
    - {types: [D, D], style: gaussian, amplitude: 1.75, sigma: 1.2}
    - {types: [D, E], style: gaussian, amplitude: -2, sigma: 1.2}
    - {types: [E, E], style: gaussian, amplitude: 2, sigma: 0.9}
    - {types: [E, F], style: gaussian, amplitude: 3, sigma: 1.1}
    - {types: [F, F], style: gaussian, amplitude: 2.25, sigma: 1}
    - {types: [F, G], style: gaussian, amplitude: -4, sigma: 1}
    - {types: [G, G], style: gaussian, amplitude: 2.5, sigma: 1.1}
    - {types: [G, H], style: gaussian, amplitude: 2, sigma: 1.2}
    - {types: [H, H], style: gaussian, amplitude: 2.75, sigma: 1.2}
    - {types: [H, I], style: gaussian, amplitude: -3, sigma: 1.1}
    - {types: [I, I], style: gaussian, amplitude: 3, sigma: 0.9}
    - {types: [I, J], style: gaussian, amplitude: 4, sigma: 1}
    - {types: [J, J], style: gaussian, amplitude: 3.25, sigma: 1}
    - {types: [J, K], style: gaussian, amplitude: -2, sigma: 1.2}
    - {types: [K, K], style: gaussian, amplitude: 3.5, sigma: 1.1}
    - {types: [K, L], style: gaussian, amplitude: 3, sigma: 1.1}
    - {types: [L, L], style: gaussian, amplitude: 3.75, sigma: 1.2}
    - {types: [L, M], style: gaussian, amplitude: -4, sigma: 1}
    - {types: [M, M], style: gaussian, amplitude: 4, sigma: 0.9}
    - {types: [M, N], style: gaussian, amplitude: 2, sigma: 1.2}
    - {types: [N, N], style: gaussian, amplitude: 4.25, sigma: 1}
    - {types: [N, O], style: gaussian, amplitude: -3, sigma: 1.1}
    - {types: [O, O], style: gaussian, amplitude: 4.5, sigma: 1.1}
    - {types: [O, P], style: gaussian, amplitude: 4, sigma: 1}
    - {types: [P, P], style: gaussian, amplitude: 4.75, sigma: 1.2}
    - {types: [P, A], style: gaussian, amplitude: -2, sigma: 1.2}
adapt: all
sweep: {deterministic: [false, true]}
