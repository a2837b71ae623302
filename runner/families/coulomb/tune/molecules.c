/* A file that has molecules but not their bonds shows Coulomb forces that its simulation excludes,
 * and which are several times the others. An error relative to those would promise too much. */
#include "core/vec3.h"
#include "reference/cells.h"
#include "runner/families/coulomb/tune/tuning.h"
#include "runner/judge/difference.h"

/* Leaving out neighbours changes any system's forces a little. If it leaves less than this share of
 * them, the neighbours are bonded. */
static const double BONDED_SHARE = 0.8;

/* A smaller share of the forces than this would depend too much on the guess. */
static const double LEAST_SHARE = 0.01;

/* How much longer than a peak's the longest bond may be. C-C is 1.6 times O-H. */
static const double STRETCHES[] = {1.06, 1.2, 1.4, 1.6};

/* With more bonds than this for the average particle, they are mere contacts. */
static const double MOST_BONDS = 4;

/* Dispersion is so steep that mere contacts make much of it. Only a bond holds a pair closer than
 * this share of sigma, where the repulsion is 43 epsilon. */
static const double CLOSEST_CONTACT = 0.8;

enum { DEPTHS = 3, MOST_PARTNERS = 128 };

/* A breadth-first walk along the bonds from one particle, which comes first. */
typedef struct walk {
    int count, from;
    int32_t slot[MOST_PARTNERS];
    double d[MOST_PARTNERS][3]; /* from each to the first */
} walk;

static void add_partners(void *context, fc_neighbours *batch)
{
    walk *w = context;
    for (int n = 0; n < batch->count && w->count < MOST_PARTNERS; n++) {
        int seen = 0;
        while (seen < w->count && w->slot[seen] != batch->slot[n])
            seen++;
        if (seen < w->count)
            continue;
        for (int a = 0; a < 3; a++)
            w->d[w->count][a] = w->d[w->from][a] + batch->d[a][n];
        w->slot[w->count++] = batch->slot[n];
    }
}

/* Sums over the centres, with all pairs and without those up to 1, 2 and 3 bonds apart. */
typedef struct tally {
    double force2[1 + DEPTHS];
    double bonds, longest_pair;
} tally;

static void add_centre(const fc_cells *cells, const fc_system *system, size_t i,
                       const double all[3], fc_settings method, tally *t)
{
    const double prefactor = fc_setting(method, &fc_param_prefactor);
    const bool is_dispersion = fc_takes_dispersion(method);
    walk w = {.count = 1, .slot = {cells->slot[i]}};
    double force[3] = {all[0], all[1], all[2]};
    t->force2[0] += fc_dot(force, force);
    for (int depth = 1; depth <= DEPTHS; depth++) {
        const int known = w.count;
        for (; w.from < known; w.from++)
            fc_cells_visit(cells, w.slot[w.from], add_partners, &w);
        for (int p = known; p < w.count; p++) {
            const double q2 = system->charges[i] * system->charges[cells->particle[w.slot[p]]];
            const double r = fc_norm(w.d[p]);
            if (q2 != 0)
                fc_add_scaled(force, -prefactor * q2 * fc_bare_force_over_r(is_dispersion, r * r),
                              w.d[p], force);
            t->longest_pair = fmax(t->longest_pair, r);
        }
        t->force2[depth] += fc_dot(force, force);
        t->bonds += depth == 1 ? w.count - 1 : 0;
    }
}

static void try_bonds(const fc_cells *cells, const fc_system *system, const double (*forces)[3],
                      fc_settings method, fc_bond_guess *best)
{
    const size_t centres = system->count < FC_MOST_CENTRES ? system->count : FC_MOST_CENTRES;
    tally t = {0};
    for (size_t c = 0; c < centres; c++) {
        const size_t i = fc_structure_centre(system->count, c);
        add_centre(cells, system, i, forces[i], method, &t);
    }
    for (int depth = 1; depth <= DEPTHS && t.bonds <= MOST_BONDS * (double)centres; depth++) {
        const double share = sqrt(t.force2[depth] / t.force2[0]);
        if (share < best->share)
            *best = (fc_bond_guess){share, t.longest_pair};
    }
}

/* Takes close particles as bonded, and leaves out their 1-2, 1-3 or 1-4 pairs, in whichever way
 * leaves the least force. `forces` have all pairs, and include the prefactor. */
static fc_status guess_bonds(const fc_system *system, const fc_structure *structure,
                             const double (*forces)[3], fc_settings method, double longest,
                             fc_bond_guess *guess, fc_error *err)
{
    *guess = (fc_bond_guess){.share = 1};
    fc_input in = fc_system_input(system);
    in.charges = NULL; /* bonds also lead through particles without one */
    fc_cells cells;
    const fc_status status = fc_cells_alloc(&cells, in.count, err);
    if (status)
        return status;
    for (int b = 0; b < structure->bond_length_count; b++)
        for (size_t s = 0; s < sizeof STRETCHES / sizeof *STRETCHES; s++) {
            fc_cells_fill(&cells, &structure->box,
                          fmin(STRETCHES[s] * structure->bond_lengths[b], longest), &in);
            try_bonds(&cells, system, forces, method, guess);
        }
    fc_cells_free(&cells);
    return FC_OK;
}

/* With epsilon and sigma, R / C is sigma^3. The mean favours the particles with most force. */
static double longest_bond(const fc_tuner *tuner)
{
    const double sum_r2 = fc_p3m_tuning_of(tuner)->sum_repulsion2;
    if (sum_r2 == 0)
        return INFINITY;
    const double norm = fc_distance(tuner->system->charges, NULL, tuner->system->count);
    return CLOSEST_CONTACT * cbrt(sqrt(sum_r2) / norm);
}

/* The mesh's absolute error is the same with exclusions, so only the scale changes. Where the
 * forces vanish there are no bonds, whose forces would not cancel. */
fc_status fc_discount_bonds(fc_tuner *tuner, int index, const double (*forces)[3], fc_error *err)
{
    fc_frames *frames = &tuner->frames;
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    if (!own->guesses_bonds || frames->reference[0].vanishing)
        return FC_OK;
    fc_bond_guess guess;
    const fc_status status = guess_bonds(frames->system[index], &frames->structure, forces,
                                         tuner->fixed, longest_bond(tuner), &guess, err);
    if (status || !(guess.share < BONDED_SHARE))
        return status;
    if (guess.share < LEAST_SHARE)
        return fc_fail(err, FC_ERR_INPUT,
                       "nearly all of its force acts within molecules, but it has no bonds: name a "
                       "file that has them with --topology, or give --special-bonds 1,1,1 if no "
                       "pair is excluded");
    frames->reference[index].scale *= guess.share;
    if (index == 0)
        own->bonds = guess;
    return FC_OK;
}

double fc_longest_excluded_pair(const fc_system *system, const fc_structure *structure)
{
    const fc_lattice lattice = fc_lattice_reduced(&structure->box);
    double longest = 0;
    for (size_t i = 0; system->exclusion_start && i < system->count; i++)
        for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
            double d[3];
            fc_add_scaled(system->positions[i], -1, system->positions[system->exclusion_partner[e]],
                          d);
            if (fc_norm(d) > longest) /* or no image of it is longer */
                fc_lattice_nearest_image(&lattice, d);
            longest = fmax(longest, fc_norm(d));
        }
    return longest;
}
