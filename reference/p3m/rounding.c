#include "reference/p3m/rounding.h"

#include "reference/mesh/mesh.h"
#include "reference/p3m/influence.h"

enum { MOST_SAMPLES = 12 };

/* Every index of a short axis, or else the middles of equal ranges. Returns how many. */
static int sample_axis(const fc_influence *influence, int axis, fc_alias_line lines[MOST_SAMPLES])
{
    const int size = influence->shape.size[axis];
    const int count = size < MOST_SAMPLES ? size : MOST_SAMPLES;
    for (int i = 0; i < count; i++)
        fc_alias_line_of(influence, axis,
                         count == size ? fc_centred_index(i, size)
                                       : size * ((i + 0.5) / count - 0.5),
                         &lines[i]);
    return count;
}

/* Means over the modes. */
typedef struct mode_means {
    double power; /* of sum U^2, which is also the sum of a window's squared weights */
    double gain;  /* of G^2 k^2 sum U^2: the squared force from a wave of density */
} mode_means;

static void add_mode(const fc_influence *influence, const fc_alias_line *const lines[3],
                     double share, mode_means *mean)
{
    double n[3], k[3], power = 1;
    for (int a = 0; a < 3; a++) {
        n[a] = influence->shape.diff == FC_DIFF_IK ? lines[a]->derivative : lines[a]->principal;
        power *= lines[a]->power;
    }
    fc_combine(n, influence->basis, k);
    mean->power += share * power;
    mean->gain += share * pow(fc_influence_at(influence, lines), 2) * fc_dot(k, k) * power;
}

static mode_means mean_over_modes(const fc_influence *influence)
{
    fc_alias_line lines[3][MOST_SAMPLES];
    int count[3];
    for (int a = 0; a < 3; a++)
        count[a] = sample_axis(influence, a, lines[a]);
    const double share = 1.0 / (count[0] * count[1] * count[2]);
    mode_means mean = {0};
    for (int i = 0; i < count[0]; i++)
        for (int j = 0; j < count[1]; j++)
            for (int l = 0; l < count[2]; l++) {
                const fc_alias_line *const mode[3] = {&lines[0][i], &lines[1][j], &lines[2][l]};
                add_mode(influence, mode, share, &mean);
            }
    return mean;
}

/* A node's sum of n terms errs by about sqrt(n) / 4 roundoffs of its value. The errors of the M
 * nodes are independent, so each of the M modes gets M times their variance. */
double fc_p3m_density_noise(const fc_coulomb_params *params, double count, double sum_q,
                            double sum_q2)
{
    fc_coulomb_params nearest = *params;
    nearest.aliases = 0; /* the others hardly change G, and take far longer */
    const fc_influence influence = fc_influence_of(&nearest);
    const mode_means mean = mean_over_modes(&influence);

    const fc_mesh_shape *shape = &params->shape;
    const double nodes = (double)shape->size[0] * shape->size[1] * shape->size[2];
    const double terms = fmax(count * pow(shape->order, 3) / nodes, 1);
    const double squared_density = pow(sum_q / nodes, 2) + sum_q2 * mean.power / nodes;
    const double spacing3 = fc_lattice_of(&params->box).volume / nodes;
    return sqrt(sum_q2 / count) * sqrt(terms * squared_density) * sqrt(mean.gain) / spacing3;
}
