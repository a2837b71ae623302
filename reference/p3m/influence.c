#include "reference/p3m/influence.h"

#include <complex.h>

#include "core/vec3.h"
#include "reference/coulomb/kernel.h"

/* An alias is dropped if it adds less than this share of the largest G. */
static const double NEGLIGIBLE = 1e-20;

fc_influence fc_influence_of(const fc_coulomb_params *params, const fc_window *window)
{
    fc_influence influence = {params->shape,
                              window,
                              params->aliases,
                              params->alpha,
                              (params->influence == FC_INFLUENCE_SPME),
                              .longest_wave = INFINITY};
    const fc_lattice lattice = fc_lattice_of(&params->box);
    for (int a = 0; a < 3; a++) {
        fc_add_scaled(influence.basis[a], 2 * M_PI, lattice.dual[a], influence.basis[a]);
        for (int b = 0; b < 3; b++)
            influence.metric[a][b] = 4 * M_PI * M_PI * fc_dot(lattice.dual[a], lattice.dual[b]);
        influence.length[a] = fc_norm(lattice.cell[a]);
        if (params->shape.size[a] > 2)
            influence.longest_wave = fmin(influence.longest_wave, influence.metric[a][a]);
    }
    return influence;
}

/* Whatever the other two indices are, |k| is at least 2 pi |index| / length. */
static bool is_negligible(const fc_influence *influence, int axis, double index, double strength)
{
    const double k = 2 * M_PI * index / influence->length[axis];
    const double decay =
        (k * k - influence->longest_wave) / (4 * influence->alpha * influence->alpha);
    return strength * exp(-decay) < NEGLIGIBLE;
}

static double knot_power(const fc_influence *influence, double frequency)
{
    const int order = influence->shape.order;
    double weight[FC_MAX_ORDER], slope[FC_MAX_ORDER];
    influence->window->weights(order, 0, weight, slope);
    double complex b = 0;
    for (int j = 0; j < order; j++)
        b += weight[j] * cexp(2 * M_PI * I * frequency * j);
    return creal(b * conj(b));
}

void fc_alias_line_of(const fc_influence *influence, int axis, double n, fc_alias_line *line)
{
    const int size = influence->shape.size[axis], order = influence->shape.order;
    const bool nyquist = 2 * n == size;
    *line = (fc_alias_line){.derivative = nyquist ? 0 : n,
                            .principal = n,
                            .power = influence->window->alias_power(order, n / size)};
    /* At an odd order b vanishes on a Nyquist index, which then takes its neighbours' value. */
    if (influence->spme)
        line->knot_power = knot_power(influence, (n - (nyquist && order % 2)) / size);
    /* A Nyquist index takes the mean of the sums about +size / 2 and -size / 2. They share all
     * their aliases but the outermost. */
    const int last = influence->aliases, first = nyquist ? -last - 1 : -last;
    for (int m = first; m <= last; m++) {
        const double index = n + (double)m * size;
        const double u = influence->window->transform(order, index / size);
        const double u2 = nyquist && (m == first || m == last) ? u * u / 2 : u * u;
        line->moment[0] += u2;
        line->moment[1] += u2 * index;
        line->moment[2] += u2 * index * index;
        const bool principal = 2 * fabs(index) <= size;
        if (principal || !is_negligible(influence, axis, index, u2 / (line->power * line->power))) {
            line->index[line->count] = index;
            line->u2[line->count++] = u2;
        }
    }
}

/* sum U^2 k_m^2, from the moments along each axis. */
static double window_k2_sum(const fc_influence *influence, const fc_alias_line *const lines[3])
{
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        sum += (influence->metric[a][a] * lines[a]->moment[2] * lines[b]->moment[0] +
                2 * influence->metric[a][b] * lines[a]->moment[1] * lines[b]->moment[1]) *
               lines[c]->moment[0];
    }
    return sum;
}

/* sum U^2 phi(k_m) k_m . D for ik, and the same with k_m for D for ad. */
static double numerator(const fc_influence *influence, const fc_alias_line *const lines[3],
                        const double derivative[3])
{
    const bool by_ik = influence->shape.diff == FC_DIFF_IK;
    double sum = 0;
    for (int i = 0; i < lines[0]->count; i++)
        for (int j = 0; j < lines[1]->count; j++)
            for (int l = 0; l < lines[2]->count; l++) {
                const double n[3] = {lines[0]->index[i], lines[1]->index[j], lines[2]->index[l]};
                double k[3];
                fc_combine(n, influence->basis, k);
                const double k2 = fc_dot(k, k);
                sum += lines[0]->u2[i] * lines[1]->u2[j] * lines[2]->u2[l] *
                       fc_smooth_transform(influence->alpha, k2) *
                       (by_ik ? fc_dot(k, derivative) : k2);
            }
    return sum;
}

static bool is_origin(const fc_alias_line *line)
{
    for (int m = 0; m < line->count; m++)
        if (line->index[m] == 0)
            return true;
    return false;
}

/* k^2 is its mean over both signs of each Nyquist index, as in the virial. */
static double spme_at(const fc_influence *influence, const fc_alias_line *const lines[3],
                      const double derivative[3])
{
    double k2 = fc_dot(derivative, derivative), power = 1;
    for (int a = 0; a < 3; a++) {
        k2 += influence->metric[a][a] * pow(lines[a]->principal - lines[a]->derivative, 2);
        power *= lines[a]->knot_power;
    }
    return fc_smooth_transform(influence->alpha, k2) / power;
}

double fc_influence_at(const fc_influence *influence, const fc_alias_line *const lines[3])
{
    if (is_origin(lines[0]) && is_origin(lines[1]) && is_origin(lines[2]))
        return 0;

    double derivative[3];
    fc_combine((const double[3]){lines[0]->derivative, lines[1]->derivative, lines[2]->derivative},
               influence->basis, derivative);
    if (influence->spme)
        return spme_at(influence, lines, derivative);
    const double power = lines[0]->power * lines[1]->power * lines[2]->power;
    const double k2_sum = influence->shape.diff == FC_DIFF_IK
                              ? fc_dot(derivative, derivative) * power
                              : window_k2_sum(influence, lines);
    return k2_sum > 0 ? numerator(influence, lines, derivative) / (power * k2_sum) : 0;
}
