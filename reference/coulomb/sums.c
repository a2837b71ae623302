#include "reference/coulomb/sums.h"

#include "core/vec3.h"

void fc_sums_add_row(const fc_sums *sums, size_t row, const double force[3], double energy)
{
    if (sums->forces)
        fc_add_scaled(sums->forces[row], 1, force, sums->forces[row]);
    if (sums->energies)
        sums->energies[row] += energy;
}

void fc_totals_scale(fc_totals *totals, double factor)
{
    for (int term = 0; term < FC_COULOMB_TERMS; term++)
        totals->terms[term] *= factor;
    for (int i = 0; i < 9; i++)
        totals->virial[i / 3][i % 3] *= factor;
}

void fc_totals_add(fc_totals *totals, const fc_totals *share)
{
    for (int term = 0; term < FC_COULOMB_TERMS; term++)
        totals->terms[term] += share->terms[term];
    for (int a = 0; a < 3; a++)
        fc_add_scaled(totals->virial[a], 1, share->virial[a], totals->virial[a]);
}

void fc_totals_add_wave(fc_totals *totals, double energy, const double kk[3][3],
                        const fc_splitting *splitting)
{
    const double k2 = kk[0][0] + kk[1][1] + kk[2][2];
    const double stress = -energy * splitting->type->strain(splitting, k2);
    totals->terms[FC_TERM_FOURIER] += energy;
    for (int a = 0; a < 3; a++) {
        fc_add_scaled(totals->virial[a], stress, kk[a], totals->virial[a]);
        totals->virial[a][a] += energy;
    }
}
