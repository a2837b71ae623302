/* The self and slab terms, and the wave k = 0: for 1 / r, the background. */
#include "core/solver.h"
#include "core/vec3.h"
#include "reference/coulomb/sums.h"
#include "reference/particles.h"

/* Sums over the charges, with z the unwrapped height above the origin along the normal of a x b. */
typedef struct moments {
    fc_lattice lattice;
    double normal[3];
    double q, q2, qz, qz2;
} moments;

static double height(const moments *m, const double position[3])
{
    double relative[3];
    fc_add_scaled(position, -1, m->lattice.origin, relative);
    return fc_dot(m->normal, relative);
}

static moments moments_of(const fc_box *box, const fc_input *in)
{
    moments m = {.lattice = fc_lattice_of(box)};
    fc_box_normal(box, m.normal);

    /* Millions of equal terms round the same way, which in double would cost several digits. */
    long double q = 0, q2 = 0, qz = 0, qz2 = 0;
    for (size_t i = 0; i < in->count; i++) {
        const double charge = fc_charge(in, i), z = height(&m, fc_position(in, i));
        q += charge;
        q2 += charge * charge;
        qz += charge * z;
        qz2 += charge * z * z;
    }
    m.q = (double)q;
    m.q2 = (double)q2;
    m.qz = (double)qz;
    m.qz2 = (double)qz2;
    return m;
}

static void add_self_and_zero_wave(const moments *m, const fc_splitting *splitting,
                                   const fc_input *in, fc_sums *sums)
{
    const double self = fc_self_energy(splitting);
    const double uniform = splitting->zero_wave * m->q / (2 * m->lattice.volume);
    for (size_t row = 0; sums->energies && row < fc_output_rows(in); row++) {
        const double q = fc_charge(in, fc_row_particle(in, row));
        sums->energies[row] += q * (self * q + uniform);
    }
    sums->totals.terms[FC_TERM_SELF] = self * m->q2;
    sums->totals.terms[splitting->type->zero_wave_term] += uniform * m->q;
    for (int a = 0; a < 3; a++)
        sums->totals.virial[a][a] += uniform * m->q;
}

/* The dipole term of Yeh and Berkowitz (1999), with a net charge Q as in Ballenegger, Arnold and
 * Cerda (2009, eq. 29): E = (2 pi / V) (M^2 - Q sum q z^2 - Q^2 Lz^2 / 12), where M = sum q z. */
static void add_slab(const moments *m, const fc_input *in, fc_sums *sums)
{
    const double strength = 2 * M_PI / m->lattice.volume, length = m->lattice.width[2];
    const double uniform = m->q * length * length / 12;
    for (size_t row = 0; row < fc_output_rows(in); row++) {
        const size_t i = fc_row_particle(in, row);
        const double q = fc_charge(in, i), z = height(m, fc_position(in, i));
        double force[3] = {0};
        fc_add_scaled(force, -2 * strength * q * (m->qz - m->q * z), m->normal, force);
        fc_sums_add_row(sums, row, force,
                        strength * q * (z * m->qz - (m->qz2 + m->q * z * z) / 2 - uniform));
    }

    /* E scales as height over area, so W = E (delta - 2 n n). */
    const double energy = strength * (m->qz * m->qz - m->q * (m->qz2 + uniform));
    sums->totals.terms[FC_TERM_SLAB] = energy;
    fc_add_outer(sums->totals.virial, -2 * energy, m->normal);
    for (int a = 0; a < 3; a++)
        sums->totals.virial[a][a] += energy;
}

void fc_corrections_add(const fc_coulomb_params *params, const fc_splitting *splitting,
                        const fc_input *in, fc_sums *sums)
{
    const moments m = moments_of(&params->box, in);
    add_self_and_zero_wave(&m, splitting, in, sums);
    if (params->slab > 0)
        add_slab(&m, in, sums);
}
