/* Causes that lie in close pairs: exclusions that differ, and forces that are not Coulomb's. */

#include "core/vec3.h"
#include "formats/topology.h"
#include "reference/parallel.h"
#include "runner/families/coulomb/verify/pair_sums.h"

/* Rows whose neighbours are looked up, each by a pass over all particles. */
enum { EXAMINED_ROWS = 32 };

/* Adds the force on i of j alone, which is `d` away, with any repulsion that is subtracted. */
static void add_bare_force(const fc_audit *audit, size_t i, size_t j, const double d[3],
                           double force[3])
{
    const double *q = audit->frame->system.charges;
    const double r2 = fc_dot(d, d);
    double strength = q[i] * q[j] * fc_bare_force_over_r(fc_audits_dispersion(audit), r2);
    if (r2 < pow(fc_repulsion_cutoff(audit), 2))
        strength += fc_repulsion_law(audit->frame, i, j, r2);
    fc_add_scaled(force, fc_setting(audit->reference.standard, &fc_param_prefactor) * strength, d,
                  force);
}

/* The forces of the 1-2, 1-3 and 1-4 pairs on the rows. */
static fc_status sum_shells(const fc_mismatch *mismatch, const fc_bonded_pairs *pairs,
                            fc_pattern shells[3], fc_error *err)
{
    const fc_system *system = &mismatch->audit->frame->system;
    const fc_lattice reduced = fc_image_lattice(mismatch->audit);
    fc_auto_free double (*forces)[3] = fc_scratch(3 * system->count, sizeof *forces);
    if (!forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
    for (const fc_bonded_pair *pair = pairs->list; pair < pairs->list + pairs->count; pair++) {
        double (*shell)[3] = forces + (size_t)(pair->bonds - 1) * system->count;
        double d[3], force[3] = {0};
        fc_displacement(system, &reduced, (size_t)pair->i, (size_t)pair->j, d);
        add_bare_force(mismatch->audit, (size_t)pair->i, (size_t)pair->j, d, force);
        fc_add_scaled(shell[pair->i], 1, force, shell[pair->i]);
        fc_add_scaled(shell[pair->j], -1, force, shell[pair->j]);
    }
    for (size_t s = 0; s < 3; s++)
        fc_spread_to_rows(mismatch, forces + s * system->count, &shells[s]);
    return FC_OK;
}

fc_status fc_cause_exclusion_scales(fc_mismatch *mismatch, fc_error *err)
{
    const fc_audit *audit = mismatch->audit;
    fc_bonded_pairs pairs;
    fc_pattern shells[3] = {0};
    fc_status status = fc_list_bonded_pairs(audit->frame, &pairs, err);
    if (!status)
        status = sum_shells(mismatch, &pairs, shells, err);
    free(pairs.list);
    double changes[3];
    if (status || !fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, shells, 3, changes)))
        return status;
    const double *given = fc_bond_scales(&audit->point->system, audit->frame);
    for (int digits = 2; digits <= 4 && !mismatch->explanation; digits++) {
        const double steps = pow(10, digits);
        double scales[3];
        fc_pattern change = {0};
        bool is_valid = true;
        for (int s = 0; s < 3; s++) {
            scales[s] = rint(steps * (given[s] + changes[s])) / steps + 0; /* + 0 unsigns a zero */
            is_valid &= scales[s] >= 0 && scales[s] <= 1;
            for (size_t r = 0; r < mismatch->rows; r++)
                fc_add_scaled(change.at[r], scales[s] - given[s], shells[s].at[r], change.at[r]);
        }
        /* What is advised must fit as it is written, which the scales that were given do not. */
        if (!is_valid ||
            !fc_accounts_for(mismatch, fc_pattern_distance(mismatch, &mismatch->miss, &change)))
            continue;
        fc_explain(mismatch, "exclusions",
                   "The file's program scales bonded pairs otherwise: its forces fit "
                   "--special-bonds %g,%g,%g.",
                   scales[0], scales[1], scales[2]);
        json_object_set_new(mismatch->explanation, "special_bonds", fc_json_numbers(scales, 3));
    }
    return FC_OK;
}

/* With `angle yes`, LAMMPS lists the second atom of a dihedral among the 1-3 partners of the
 * fourth, but not the reverse. The pair is then scaled or not, as its neighbour list happens to
 * hold it. */
fc_status fc_cause_one_sided_pair(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_frame *frame = mismatch->audit->frame;
    if (!frame->scales_only_spanned[FC_ONE_THREE])
        return FC_OK;
    const int32_t worst = mismatch->particle[0];
    const fc_links *pairs = &frame->spanned[FC_TWO_FOUR];
    for (size_t p = 0; p < pairs->count && !mismatch->explanation; p++) {
        const int32_t i = pairs->ends[p][0], j = pairs->ends[p][1];
        if ((i != worst && j != worst) || fc_links_hold(&frame->spanned[FC_ONE_THREE], i, j))
            continue;
        fc_explain(mismatch, "exclusions",
                   "The worst atom is one of %s and %s, which are the second and fourth of a "
                   "dihedral, but the ends of no angle. With `special_bonds angle yes`, LAMMPS "
                   "scales such a pair only at times, against its manual. Give each an angle.",
                   fc_frame_id(frame, (size_t)i).text, fc_frame_id(frame, (size_t)j).text);
    }
    return FC_OK;
}

/* Whether the row's error is that of leaving out some of its nearest neighbours. One of 255 subsets
 * comes this close by chance about once in a hundred rows. */
static bool lacks_neighbours(const fc_mismatch *mismatch, size_t r)
{
    const size_t i = (size_t)mismatch->particle[r];
    size_t neighbour[FC_NEIGHBOURS];
    double d[FC_NEIGHBOURS][3], bare[FC_NEIGHBOURS][3] = {{0}};
    const int count = fc_nearest_neighbours(mismatch->audit, i, neighbour, d);
    for (int n = 0; n < count; n++)
        add_bare_force(mismatch->audit, i, neighbour[n], d[n], bare[n]);
    for (unsigned subset = 1; subset < 1U << count; subset++) {
        double left[3];
        memcpy(left, mismatch->miss.at[r], sizeof left);
        for (int n = 0; n < count; n++)
            fc_add_scaled(left, subset >> n & 1, bare[n], left);
        if (fc_norm(left) < 0.02 * fc_norm(mismatch->miss.at[r]))
            return true;
    }
    return false;
}

/* The search for a row's neighbours visits every particle. */
static bool is_threaded(const fc_mismatch *mismatch, size_t rows)
{
    return fc_worth_threads(rows * mismatch->audit->reference.system->count, 40);
}

/* Rows that hold a fair part of the error, from all over the list. */
static size_t rows_to_examine(const fc_mismatch *mismatch, size_t examined[EXAMINED_ROWS])
{
    const double typical =
        fc_pattern_distance(mismatch, &mismatch->miss, NULL) / sqrt((double)mismatch->rows);
    size_t count = 0;
    for (size_t start = 0; start < FC_TRIAL_ROWS / EXAMINED_ROWS; start++)
        for (size_t r = start; r < mismatch->rows && count < EXAMINED_ROWS;
             r += FC_TRIAL_ROWS / EXAMINED_ROWS)
            if (fc_particle_error(mismatch->audit, (size_t)mismatch->particle[r]) >= 0.3 * typical)
                examined[count++] = r;
    return count;
}

fc_status fc_cause_unknown_exclusions(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    size_t examined[EXAMINED_ROWS], lacking = 0;
    const size_t count = rows_to_examine(mismatch, examined);
#pragma omp parallel for reduction(+ : lacking) if (is_threaded(mismatch, count))
    for (size_t e = 0; e < count; e++)
        lacking += lacks_neighbours(mismatch, examined[e]);
    if (3 * lacking >= count && lacking > 1)
        fc_explain(
            mismatch, "exclusions",
            "Exclusions are missing: in %zu of %zu particles examined, the file lacks exactly the "
            "pull of the nearest neighbours. %s",
            lacking, count,
            mismatch->audit->frame->bond_count
                ? "Its program excludes pairs that these bonds and scales do not."
                : "Give the bonds with --topology and --special-bonds.");
    return FC_OK;
}

/* ---- Forces that are not Coulomb's, whose errors are not in proportion to the charge ---- */

static bool pushes_neutral_particles(const fc_mismatch *mismatch)
{
    const fc_audit *audit = mismatch->audit;
    for (size_t i = 0; i < audit->frame->system.count; i++)
        if (audit->frame->system.charges[i] == 0 &&
            fc_norm(audit->frame->forces[i]) > 0.1 * audit->error.rms)
            return true;
    return false;
}

/* The typical error per unit charge of the worst type, over that of the best. */
static double type_contrast(const fc_mismatch *mismatch)
{
    enum { FEWEST_ROWS = 10 };
    const fc_system *system = &mismatch->audit->frame->system;
    double least = INFINITY, most = -INFINITY;
    for (int t = 0; system->types && t < system->type_count; t++) {
        double logarithms = 0, rows = 0;
        for (size_t r = 0; r < mismatch->rows; r++) {
            const int32_t i = mismatch->particle[r];
            if (system->types[i] == t && system->charges[i] != 0) {
                logarithms += log(fc_norm(mismatch->miss.at[r]) / fabs(system->charges[i]));
                rows++;
            }
        }
        least = rows >= FEWEST_ROWS ? fmin(least, logarithms / rows) : least;
        most = rows >= FEWEST_ROWS ? fmax(most, logarithms / rows) : most;
    }
    return exp(most - least);
}

/* The mean of |cos| between an error and the line to the nearest neighbour: 1/2 by chance. */
static bool points_at_neighbours(const fc_mismatch *mismatch)
{
    size_t examined[EXAMINED_ROWS];
    const size_t count = rows_to_examine(mismatch, examined);
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (is_threaded(mismatch, count))
    for (size_t e = 0; e < count; e++) {
        size_t neighbour[FC_NEIGHBOURS];
        double d[FC_NEIGHBOURS][3];
        const double *miss = mismatch->miss.at[examined[e]];
        if (fc_nearest_neighbours(mismatch->audit, (size_t)mismatch->particle[examined[e]],
                                  neighbour, d) > 0)
            sum += fabs(fc_dot(miss, d[0])) / (fc_norm(miss) * fc_norm(d[0]));
    }
    return count >= 2 && sum > (double)count * (count >= 8 ? 0.85 : 0.97);
}

/* Any fault in a force as steep as dispersion points at the nearest neighbours, and a wrong C makes
 * the error depend on the type, so only one sign is left. */
static void blame_other_than_dispersion(fc_mismatch *mismatch)
{
    if (pushes_neutral_particles(mismatch))
        fc_explain(mismatch, "other forces",
                   "The forces seem to hold more than dispersion: particles whose C is zero feel a "
                   "force. Write them with the charges set to zero, and with every bond, "
                   "constraint and thermostat switched off.");
}

fc_status fc_cause_all_forces(fc_mismatch *mismatch, fc_error *err)
{
    /* A smaller error may as well come from settings that the program tuned for itself. */
    static const double LEAST_SHARE = 0.01;
    (void)err;
    const fc_audit *audit = mismatch->audit;
    if (audit->frame->holds_all_forces && audit->error.relative > LEAST_SHARE)
        fc_explain(mismatch, "other forces",
                   "A .trr holds the sum of all forces, and not the Coulomb force alone. Subtract "
                   "a rerun at epsilon-r = 1e30 with --minus, or verify the .tpr by itself to "
                   "judge the run's settings.");
    return FC_OK;
}

fc_status fc_cause_adapted(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    if (mismatch->audit->frame->run.is_adapted)
        fc_explain(mismatch, "fix adapt",
                   "The log shows a fix adapt that scales a part of the Coulomb sum, after which "
                   "the forces are not those of the charges. To judge the settings, run without "
                   "that fix, or give it `reset yes` and include fieldcheck.lmp.");
    return FC_OK;
}

fc_status fc_cause_other_forces(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    if (fc_audits_dispersion(mismatch->audit)) {
        blame_other_than_dispersion(mismatch);
        return FC_OK;
    }
    /* A site's parents feel more than their own charges do, so none of these signs holds. */
    if (mismatch->audit->frame->system.sites.count > 0)
        return FC_OK;
    const char *evidence = NULL;
    if (pushes_neutral_particles(mismatch))
        evidence = "particles without charge feel a force";
    else if (type_contrast(mismatch) > 5)
        evidence = "the error depends on a particle's type, not on its charge";
    else if (points_at_neighbours(mismatch))
        evidence = "the errors point along the lines to the nearest neighbours";
    if (evidence)
        fc_explain(
            mismatch, "other forces",
            "The forces seem to hold more than electrostatics: %s. Write them with every other "
            "interaction, constraint and thermostat switched off.",
            evidence);
    return FC_OK;
}
