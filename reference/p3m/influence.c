#include "reference/p3m/influence.h"

#include <complex.h>

/* An alias is dropped if it adds less than this share of the largest G. */
static const double NEGLIGIBLE = 1e-20;

static double phi(const fc_influence *influence, double k2)
{
    return influence->splitting.type->transform(&influence->splitting, k2);
}

fc_influence fc_influence_of(const fc_coulomb_params *params)
{
    fc_influence influence = {.shape = params->shape,
                              .window = fc_window_of(&params->shape),
                              .splitting = fc_splitting_of(params),
                              .kind = params->influence,
                              .aliases =
                                  params->influence == FC_INFLUENCE_PLAIN ? 0 : params->aliases,
                              .truncates_slope_sum = fc_truncates_slope_sum(params)};
    const fc_lattice lattice = fc_lattice_of(&params->box);
    double least_k2 = INFINITY;
    for (int a = 0; a < 3; a++) {
        fc_add_scaled(influence.basis[a], 2 * M_PI, lattice.dual[a], influence.basis[a]);
        for (int b = 0; b < 3; b++)
            influence.metric[a][b] = 4 * M_PI * M_PI * fc_dot(lattice.dual[a], lattice.dual[b]);
        influence.length[a] = fc_norm(lattice.cell[a]);
        if (params->shape.size[a] > 2)
            least_k2 = fmin(least_k2, influence.metric[a][a]);
    }
    if (isfinite(least_k2))
        influence.longest_wave = least_k2 * fabs(phi(&influence, least_k2));
    return influence;
}

/* Whatever the other two indices are, |k| is at least 2 pi |index| / length. */
static bool is_negligible(const fc_influence *influence, int axis, double index, double strength)
{
    const double k2 = pow(2 * M_PI * index / influence->length[axis], 2);
    return strength * k2 * fabs(phi(influence, k2)) <= NEGLIGIBLE * influence->longest_wave;
}

static double knot_power(const fc_influence *influence, double frequency)
{
    double weight[FC_LANES], slope[FC_LANES];
    fc_window_weights(&influence->window, 0, weight, slope);
    double complex b = 0;
    for (int j = 0; j < influence->shape.order; j++)
        b += weight[j] * cexp(2 * M_PI * I * frequency * j);
    return creal(b * conj(b));
}

static void list_aliases(const fc_influence *influence, int axis, fc_alias_line *line)
{
    /* A Nyquist index takes the mean of the sums about +size / 2 and -size / 2. They share all
     * their aliases but the outermost. */
    const double size = influence->shape.size[axis];
    const bool nyquist = 2 * line->principal == size;
    const int last = influence->aliases, first = nyquist ? -last - 1 : -last;
    for (int m = first; m <= last; m++) {
        const double index = line->principal + m * size;
        const fc_window_wave wave =
            m ? fc_window_transform(&influence->window, index / size) : line->sums.own;
        const double share = nyquist && (m == first || m == last) ? 0.5 : 1, t = wave.t * size;
        const double u2 = share * wave.u * wave.u, ut = share * wave.u * t;
        line->moment[0] += u2;
        line->moment[1] += ut;
        line->moment[2] += share * t * t;
        const double strength = fmax(u2, fabs(ut / index)) / (line->power * line->power);
        if (2 * fabs(index) <= size || !is_negligible(influence, axis, index, strength)) {
            line->index[line->count] = index;
            line->u2[line->count] = u2;
            line->ut[line->count++] = ut;
        }
    }
}

void fc_alias_line_of(const fc_influence *influence, int axis, double n, fc_alias_line *line)
{
    const double size = influence->shape.size[axis];
    const bool nyquist = 2 * n == size;
    const fc_alias_sums sums = fc_window_aliases(&influence->window, n / size);
    *line = (fc_alias_line){.derivative = nyquist ? 0 : n,
                            .principal = n,
                            .sums = sums,
                            .power = sums.own.u * sums.own.u + sums.uu};
    /* At an odd order b vanishes on a Nyquist index, which then takes its neighbours' value. */
    if (influence->kind == FC_INFLUENCE_SPME)
        line->knot_power =
            knot_power(influence, (n - (nyquist && influence->shape.order % 2)) / size);
    list_aliases(influence, axis, line);
    if (influence->truncates_slope_sum)
        return;
    line->moment[0] = line->power;
    line->moment[1] = (sums.own.u * sums.own.t + sums.ut) * size;
    line->moment[2] = (sums.own.t * sums.own.t + sums.tt) * size * size;
}

/* sum T^2, from the moments along each axis. */
static double slope_sum(const fc_influence *influence, const fc_alias_line *const lines[3])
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

/* What multiplies phi(k_m) in the numerator. */
static double alias_weight(const fc_influence *influence, const fc_alias_line *const lines[3],
                           const int m[3], const double k[3], const double derivative[3])
{
    const double u2[3] = {lines[0]->u2[m[0]], lines[1]->u2[m[1]], lines[2]->u2[m[2]]};
    if (influence->kind == FC_INFLUENCE_PLAIN)
        return u2[0] * u2[1] * u2[2];
    if (influence->shape.diff == FC_DIFF_IK)
        return u2[0] * u2[1] * u2[2] * fc_dot(k, derivative);
    const double ut[3] = {lines[0]->ut[m[0]], lines[1]->ut[m[1]], lines[2]->ut[m[2]]};
    double gradient[3];
    fc_alias_gradient(influence, u2, ut, gradient);
    return fc_dot(k, gradient);
}

static double numerator(const fc_influence *influence, const fc_alias_line *const lines[3],
                        const double derivative[3])
{
    double sum = 0;
    for (int i = 0; i < lines[0]->count; i++)
        for (int j = 0; j < lines[1]->count; j++)
            for (int l = 0; l < lines[2]->count; l++) {
                const double n[3] = {lines[0]->index[i], lines[1]->index[j], lines[2]->index[l]};
                double k[3];
                fc_combine(n, influence->basis, k);
                sum += phi(influence, fc_dot(k, k)) *
                       alias_weight(influence, lines, (const int[3]){i, j, l}, k, derivative);
            }
    return sum;
}

/* The numerator of `plain` is U^2 phi, as a mean over the signs of the Nyquist indices. */
static double denominator(const fc_influence *influence, const fc_alias_line *const lines[3],
                          const double derivative[3])
{
    if (influence->kind == FC_INFLUENCE_PLAIN)
        return pow(lines[0]->sums.own.u * lines[1]->sums.own.u * lines[2]->sums.own.u, 4);
    const double power = lines[0]->power * lines[1]->power * lines[2]->power;
    return power * (influence->shape.diff == FC_DIFF_IK ? fc_dot(derivative, derivative) * power
                                                        : slope_sum(influence, lines));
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
    return phi(influence, k2) / power;
}

double fc_influence_at(const fc_influence *influence, const fc_alias_line *const lines[3])
{
    if (lines[0]->principal == 0 && lines[1]->principal == 0 && lines[2]->principal == 0)
        return 0;

    double derivative[3];
    fc_combine((const double[3]){lines[0]->derivative, lines[1]->derivative, lines[2]->derivative},
               influence->basis, derivative);
    if (influence->kind == FC_INFLUENCE_SPME)
        return spme_at(influence, lines, derivative);
    const double below = denominator(influence, lines, derivative);
    return below > 0 ? numerator(influence, lines, derivative) / below : 0;
}
