#include "runner/tune/structure.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "core/random.h"
#include "reference/cells.h"
#include "reference/coulomb/charges.h"

/* In mean spacings: how far neighbours are sought, and within what two particles share a site. */
static const double RANGE = 2, SAME_SITE = 1e-3;

/* The surroundings of this many particles are compared. More would agree by chance. */
enum { COMPARED = 64 };

/* Files keep about six digits of a position. */
static const double SAME_SURROUNDINGS = 1e-4;

/* In the logarithm of a distance, half the width of a bond's peak and of its background. */
static const double PEAK_WIDTH = 0.04, BACKGROUND_WIDTH = 0.25;

/* A peak is this many times its background, which a hard core's edge is not, and stands out from
 * the noise by so many standard deviations and spare particles. */
static const double PEAK = 3, DEVIATIONS = 3.5, SPARE = 4.5;

/* A soft bond, such as a shell's to its core, makes no peak. But its partner is much nearer than
 * the next neighbour, by these ratios. */
static const double PARTNER_RATIOS[] = {0.6, 0.4, 0.2, 0.05};

size_t fc_structure_centre(size_t count, size_t index)
{
    if (count <= FC_MOST_CENTRES)
        return index;
    return (size_t)(((double)index + fc_random_at(index)) * (double)count / FC_MOST_CENTRES);
}

typedef struct surroundings {
    double range;
    double nearest, second;
    double fingerprint; /* a smooth count of the neighbours */
} surroundings;

static void add_neighbours(void *context, fc_neighbours *batch)
{
    surroundings *s = context;
    for (int n = 0; n < batch->count; n++) {
        const double r = sqrt(batch->r2[n]);
        if (r > SAME_SITE / RANGE * s->range) {
            s->second = fmin(s->second, fmax(s->nearest, r));
            s->nearest = fmin(s->nearest, r);
        }
        s->fingerprint += pow(1 - r / s->range, 2);
    }
}

/* Sorts the values. */
static bool mostly_repeat(double *values, size_t count)
{
    gsl_sort(values, 1, count);
    size_t distinct = 1;
    for (size_t c = 1; c < count; c++)
        distinct += values[c] > (1 + SAME_SURROUNDINGS) * values[c - 1];
    return 2 * distinct <= count;
}

static double count_near(const double *distances, size_t count, double centre, double width)
{
    const double low = centre * exp(-width), high = centre * exp(width);
    double near = 0;
    for (size_t c = 0; c < count; c++)
        near += distances[c] >= low && distances[c] <= high;
    return near;
}

/* A pair is seen from both ends, which doubles the variance of a count. */
static void find_bond_lengths(const double *sorted, size_t count, double range,
                              fc_structure *structure)
{
    double tallest = 0, last = 0;
    for (size_t c = 0; c < count && sorted[c] < range; c++) {
        const double peak = count_near(sorted, count, sorted[c], PEAK_WIDTH);
        const double background = (count_near(sorted, count, sorted[c], BACKGROUND_WIDTH) - peak) *
                                  PEAK_WIDTH / (BACKGROUND_WIDTH - PEAK_WIDTH);
        if (peak < PEAK * background + DEVIATIONS * sqrt(2 * background) + SPARE)
            continue;
        if (sorted[c] > last * exp(2 * PEAK_WIDTH)) {
            if (structure->bond_length_count == FC_MOST_BOND_LENGTHS)
                return;
            structure->bond_length_count++;
            tallest = 0;
        }
        if (peak > tallest)
            structure->bond_lengths[structure->bond_length_count - 1] = sorted[c];
        tallest = fmax(tallest, peak);
        last = sorted[c];
    }
}

/* Among particles placed at random, at any density, the share whose two nearest neighbours are
 * within a ratio is that ratio cubed, or in a plane squared. Repulsion only lowers it. */
static void find_soft_bonds(const double *nearest, const double *second, size_t count,
                            fc_structure *structure)
{
    for (size_t k = 0; k < sizeof PARTNER_RATIOS / sizeof *PARTNER_RATIOS; k++) {
        double lengths[FC_MOST_CENTRES];
        size_t paired = 0;
        for (size_t c = 0; c < count; c++)
            if (nearest[c] < PARTNER_RATIOS[k] * second[c])
                lengths[paired++] = nearest[c];
        const double chance = pow(PARTNER_RATIOS[k], 2) * (double)count;
        if ((double)paired < chance + DEVIATIONS * sqrt(2 * chance) + SPARE)
            continue;
        gsl_sort(lengths, 1, paired); /* the longest tenth may be chance */
        structure->bond_lengths[structure->bond_length_count++] = lengths[9 * paired / 10];
        return;
    }
}

/* Returns the mean spacing of the particles, which in a thin slab is the one in its plane. */
static double find_box(const fc_system *system, const fc_input *in, bool is_slab, fc_box *box)
{
    const fc_lattice lattice = fc_lattice_of(&system->box);
    const double count = (double)system->count;
    *box = system->box;
    if (!is_slab)
        return cbrt(lattice.volume / count);
    const double area = lattice.volume / lattice.width[2], volume = fc_slab_volume(box, in);
    const double spacing = fmax(cbrt(volume / count), sqrt(area / count));
    fc_box_normal(&system->box, box->cell[2]);
    for (int i = 0; i < 3; i++)
        box->cell[2][i] *= volume / area + 2 * RANGE * spacing;
    return spacing;
}

fc_status fc_structure_of(const fc_system *system, bool is_slab, fc_structure *structure,
                          fc_error *err)
{
    *structure = (fc_structure){0};
    fc_input in = fc_system_input(system);
    in.charges = NULL; /* so that every particle is listed */
    fc_cells cells;
    const fc_status status = fc_cells_alloc(&cells, in.count, err);
    if (status)
        return status;
    const double range = RANGE * find_box(system, &in, is_slab, &structure->box);
    fc_cells_fill(&cells, &structure->box, range, &in);

    const size_t centres = in.count < FC_MOST_CENTRES ? in.count : FC_MOST_CENTRES;
    const size_t compared = centres < COMPARED ? centres : COMPARED;
    double nearest[FC_MOST_CENTRES] = {0}, second[FC_MOST_CENTRES] = {0}, fingerprints[COMPARED];
    double nearest_compared[COMPARED];
    for (size_t c = 0; c < centres; c++) {
        surroundings s = {.range = range, .nearest = range, .second = range};
        fc_cells_visit(&cells, cells.slot[fc_structure_centre(in.count, c)], add_neighbours, &s);
        nearest[c] = s.nearest;
        second[c] = s.second;
        fingerprints[c * compared / centres] = s.fingerprint;
        nearest_compared[c * compared / centres] = s.nearest;
    }
    fc_cells_free(&cells);
    find_soft_bonds(nearest, second, centres, structure);
    gsl_sort(nearest, 1, centres);
    structure->nearest = nearest[centres / 2];
    /* A clump that is far smaller than the range gives all its particles one fingerprint. */
    structure->is_lattice =
        mostly_repeat(fingerprints, compared) && mostly_repeat(nearest_compared, compared);
    find_bond_lengths(nearest, centres, range, structure);
    return FC_OK;
}
