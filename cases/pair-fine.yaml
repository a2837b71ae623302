about: At h = sigma/3 and order 6 the mesh is within 1e-4 of LAMMPS's pair sum.
system: {file: data/gaussian/gauss3d_two_types.xyz}
method:
  name: pair-mesh
  mesh: 60
  order: 6
  pairs:
    - {types: [A, A], style: gaussian, amplitude: 3.125, sigma: 1}
    - {types: [A, B], style: gaussian, amplitude: 5, sigma: 1}
    - {types: [B, B], style: gaussian, amplitude: 3.125, sigma: 1}
expect: {forces: file, energy: file, virial: file, tolerance: 1e-4, reason: what this mesh is for}
