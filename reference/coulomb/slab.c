/* The dipole correction removes the images' uniform field. What is left is the layer term of
 * Arnold, de Joannis and Holm (2002), a sum over the waves k of the plane. With area A, padded
 * height L and a gap g between the charges and their images, the images above add a potential wave
 * of amplitude
 *
 *     (4 pi / A k) |S| e^(-k d) e^(-k g) / (1 - e^(-k L))
 *
 * at a depth d below the top charge, where S = sum q e^(i k . r) e^(-k h) over the charges at
 * height h above the bottom one. The images below do likewise. The bounds sum these amplitudes. */
#include "reference/coulomb/slab.h"

#include <complex.h>

#include "core/cancel.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/ewald/bound.h"
#include "reference/parallel.h"
#include "reference/particles.h"
#include "reference/search.h"

/* S is summed for WAVE_WORK / N waves. The others count as if all charges were in phase. */
static const double WAVE_WORK = 1e6, FEWEST_WAVES = 16;

/* Only the charges near a face feel the images. The rms of q e^(-k d) counts as at least this share
 * of the rms charge, which keeps the worst particle's error within ten times the rms bound. */
static const double LEAST_EXPOSURE = 0.1;

/* Charges on both faces of a cell may lie this share further apart once rounded to float. */
static const double FLOAT_SLACK = 1e-6;

/* The tail is summed in shells over which e^(-k g) falls by e, until it has fallen by e^-60. */
enum { TAIL_SHELLS = 60 };

/* Lists one of each pair k, -k below `limit`, as far as there is room, and counts them all. */
static int list_waves(const fc_lattice *plane, double limit, double k[FC_MOST_SLAB_WAVES][3])
{
    const int reach[2] = {(int)(limit * fc_norm(plane->cell[0]) / (2 * M_PI)),
                          (int)(limit * fc_norm(plane->cell[1]) / (2 * M_PI))};
    int count = 0;
    for (int m = 0; m <= reach[0]; m++)
        for (int n = m == 0 ? 1 : -reach[1]; n <= reach[1]; n++) {
            double spare[3], *wave = count < FC_MOST_SLAB_WAVES ? k[count] : spare;
            fc_combine((const double[3]){2 * M_PI * m, 2 * M_PI * n, 0}, plane->dual, wave);
            count += fc_norm(wave) < limit;
        }
    return count;
}

static fc_slab_wave measure_wave(const fc_slab *slab, const fc_input *in, fc_heights heights,
                                 const double k[3])
{
    const double length = fc_norm(k);
    double complex source[2] = {0, 0}; /* S, as seen from below and from above */
    double exposed_q2[2] = {0, 0};
    for (size_t i = 0; i < in->count; i++) {
        const double q = fc_charge(in, i), *position = fc_position(in, i);
        if (q == 0)
            continue;
        const double z = fc_dot(position, slab->plane.cell[2]), phase = fc_dot(k, position);
        const double depth[2] = {z - heights.bottom, heights.top - z};
        const double complex turn = cos(phase) + I * sin(phase);
        for (int face = 0; face < 2; face++) {
            const double exposed = q * exp(-length * depth[face]);
            source[face] += exposed * turn;
            exposed_q2[face] += exposed * exposed;
        }
    }
    const double least_q2 = LEAST_EXPOSURE * LEAST_EXPOSURE * slab->charges.sum_q2;
    double coupling = 0;
    for (int face = 0; face < 2; face++)
        coupling +=
            cabs(source[face]) * sqrt(fmax(exposed_q2[1 - face], least_q2) / slab->charges.count);
    return (fc_slab_wave){length, coupling};
}

/* The largest r + |dz| of an excluded pair. With less padded height, an image may be nearer. */
static double bond_reach(const fc_lattice *plane, const fc_input *in)
{
    double reach = 0;
    for (size_t i = 0; in->exclusion_start && i < in->count; i++)
        for (int32_t e = in->exclusion_start[i]; e < in->exclusion_start[i + 1]; e++) {
            const size_t j = (size_t)in->exclusion_partner[e];
            double d[3];
            fc_add_scaled(fc_position(in, i), -1, fc_position(in, j), d);
            for (int a = 0; a < 2; a++)
                fc_add_scaled(d, -rint(fc_dot(plane->dual[a], d)), plane->cell[a], d);
            if (fc_charge(in, i) != 0 && fc_charge(in, j) != 0)
                reach = fmax(reach, fc_norm(d) + fabs(fc_dot(d, plane->cell[2])));
        }
    return reach;
}

void fc_slab_measure(fc_slab *slab, const fc_box *box, const fc_input *in,
                     const fc_charge_summary *charges)
{
    fc_box upright = *box;
    fc_box_normal(box, upright.cell[2]);
    const fc_heights heights = fc_charge_heights(box, in);
    *slab = (fc_slab){.plane = fc_lattice_reduced(&upright),
                      .charges = *charges,
                      .height = fc_lattice_of(box).width[2],
                      .span = heights.top - heights.bottom};
    const fc_lattice *plane = &slab->plane;
    slab->bond_reach = bond_reach(plane, in);

    const double most =
        fmin(fmax(WAVE_WORK / (charges->count + 1), FEWEST_WAVES), FC_MOST_SLAB_WAVES - 1);
    double k[FC_MOST_SLAB_WAVES][3] = {0};
    slab->k_listed = 2 * M_PI / fmax(fc_norm(plane->cell[0]), fc_norm(plane->cell[1]));
    while (list_waves(plane, 1.1 * slab->k_listed, k) <= most)
        slab->k_listed *= 1.1;
    slab->wave_count = charges->sum_q2 > 0 ? list_waves(plane, slab->k_listed, k) : 0;
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (fc_worth_threads(in->count, 60.0 * slab->wave_count))
    for (int w = 0; w < slab->wave_count; w++)
        slab->waves[w] = fc_is_cancelled(cancel) ? (fc_slab_wave){.k = fc_norm(k[w])}
                                                 : measure_wave(slab, in, heights, k[w]);
}

/* A strain changes the area, k, the phase and e^(-k distance), which bounds the virial. */
static void add_wave(const fc_slab *slab, fc_slab_wave wave, double period, fc_errors *sum)
{
    const double layers = -1 / expm1(-wave.k * period), area = slab->plane.volume;
    const double force =
        4 * M_PI / area * wave.coupling * exp(-wave.k * (period - slab->span)) * layers;
    const double energy = force / (2 * wave.k), distance = slab->span + layers * period;
    sum->force += force;
    sum->energy += energy;
    sum->virial += (3 + 2 * wave.k * distance) * energy;
}

fc_errors fc_slab_errors(const fc_slab *slab, double factor)
{
    const fc_charge_summary *charges = &slab->charges;
    const double period = factor * slab->height, gap = period - slab->span;
    fc_errors sum = {0};
    if (charges->sum_q2 == 0)
        return sum;
    if (!(gap > 0 && period > slab->bond_reach))
        return (fc_errors){INFINITY, INFINITY, INFINITY};
    for (int w = 0; w < slab->wave_count; w++)
        add_wave(slab, slab->waves[w], period, &sum);

    const double in_phase = 2 * charges->sum_abs * sqrt(charges->sum_q2 / charges->count);
    for (int shell = 0; shell < TAIL_SHELLS; shell++) {
        const double k = slab->k_listed + shell / gap;
        double count = 0.5; /* of the pairs k, -k up to the shell's end */
        for (int a = 0; a < 2; a++)
            count *= (k + 1 / gap) * fc_norm(slab->plane.cell[a]) / M_PI + 1;
        add_wave(slab, (fc_slab_wave){k, count * in_phase}, period, &sum);
    }
    return sum;
}

/* The true real part has no pairs across the gap. A padded one has those within its cutoff, and the
 * padded reciprocal part lacks them all. In the total they cancel. */
static fc_errors part_errors(const fc_slab *slab, const fc_coulomb_params *params, double factor)
{
    const fc_errors total = fc_slab_errors(slab, factor);
    if ((params->has_real && params->has_reciprocal) || params->alpha == 0 || isinf(total.force))
        return total;
    const double period = factor * slab->height, gap = period - slab->span;
    if (params->has_real && params->cutoff > 0 && params->cutoff <= gap)
        return (fc_errors){0};

    /* The cell is taken as upright: the count of images within a distance holds for any tilt. */
    fc_lattice padded = slab->plane;
    padded.width[2] = period;
    const fc_splitting splitting = fc_splitting_of(params);
    const fc_errors across = fc_real_tail(&padded, &splitting, gap);
    const double q2 = slab->charges.largest * slab->charges.sum_abs, layers = !params->has_real;
    return (fc_errors){layers * total.force + q2 * across.force,
                       layers * total.energy + q2 * across.energy,
                       layers * total.virial + q2 * across.virial};
}

typedef struct factor_search {
    const fc_slab *slab;
    const fc_coulomb_params *params;
    double goal;
} factor_search;

static bool pads_enough(double factor, void *context)
{
    const factor_search *s = context;
    return part_errors(s->slab, s->params, factor).force <= s->goal;
}

double fc_slab_least_factor(const fc_slab *slab, const fc_coulomb_params *params, double goal)
{
    factor_search search = {slab, params, goal};
    fc_bracket factors = {1, 1};
    while (factors.high < fc_param_slab.max && !pads_enough(factors.high, &search))
        factors = (fc_bracket){factors.high, 2 * factors.high};
    const double high = fc_bisect(pads_enough, &search, factors, 20, 1e-3).high;
    const double decades = floor(log10(high)) - 2, power = pow(10, fabs(decades));
    return decades < 0 ? ceil(high * power) / power : ceil(high / power) * power;
}

fc_status fc_slab_check_fit(const fc_coulomb_params *params, const fc_input *in, fc_error *err)
{
    if (params->slab == 0 || params->slab_is_free)
        return FC_OK;
    const fc_heights heights = fc_charge_heights(&params->box, in);
    const double span = heights.top - heights.bottom, period = fc_lattice_of(&params->box).width[2];
    if (!(span > (1 + FLOAT_SLACK) * period))
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "the charges span %.4g along c, but slab %g pads the cell only to %.4g: give a "
                   "larger factor, or auto",
                   span, params->slab, period);
}

/* If the padding's bound exceeds this share of weak forces, either part's estimate is rough. */
static const double GROSS_SHARE = 0.1;

fc_status fc_slab_widen_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                 fc_error *err)
{
    fc_coulomb_params params;
    fc_charge_summary charges;
    fc_status status = fc_coulomb_params_read(setup, &params, err);
    if (status || params.slab == 0 || (status = fc_charges_summarise(setup, in, &charges, err)) ||
        charges.sum_q2 == 0 || (status = fc_slab_check_fit(&params, in, err)))
        return status;
    fc_slab slab;
    fc_slab_measure(&slab, &setup->box, in, &charges);
    const double scale = fc_force_scale(&charges);
    if (!(fc_slab_errors(&slab, params.slab).force <= GROSS_SHARE * FC_WEAK_FORCES * scale)) {
        estimate->kind = FC_ESTIMATE_ROUGH;
        estimate->basis = "the slab has too little padding to bound the pull of its images";
    }
    /* Across a narrow gap the bounds grow without limit, and the error to about the force. */
    const fc_errors errors = part_errors(&slab, &params, params.slab);
    const bool rough = estimate->kind == FC_ESTIMATE_ROUGH;
    const double most_force = rough ? scale : (double)INFINITY;
    const double most_energy = most_force * fc_charge_spacing(&charges);
    estimate->force_error += fabs(params.prefactor) * fmin(errors.force, most_force);
    estimate->energy_error += fabs(params.prefactor) * fmin(errors.energy, most_energy);
    estimate->virial_error += fabs(params.prefactor) * fmin(errors.virial, most_energy);
    return FC_OK;
}
