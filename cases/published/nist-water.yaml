about: P3M on NIST's 750 SPC/E water molecules, in kcal/mol and angstroms.
system: {file: $FIELDCHECK_DATA/published/nist_spce_cubic4.xyz, units: real, molecule_size: 3}
method: {name: p3m, accuracy: 1e-4}
