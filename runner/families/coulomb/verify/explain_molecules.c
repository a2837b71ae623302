/* Errors that stay inside molecules: in excluded pairs, or from bonds and constraints. */

#include "core/vec3.h"
#include "runner/families/coulomb/verify/causes.h"

/* The share of the squared error that a cause may leave: a fifth of the error. */
static const double MOST_LEFT2 = 0.04;

/* A pair closer than this share of the particles' spacing nearly coincides. */
static const double COINCIDING = 0.1;

/* A mesh exerts no net force on one molecule that is the whole system, and may exert no torque. */
enum { FEWEST_MOLECULES = 3 };

/* Squared errors, over all particles. */
typedef struct shares {
    double all;
    double split;       /* of those with a partner across the boundary */
    double coinciding;  /* along the line to a partner that nearly coincides */
    double net, torque; /* of whole molecules; the torque over the radius of gyration */
    size_t molecules, split_count;
} shares;

typedef struct survey {
    const fc_audit *audit;
    const fc_system *atoms; /* where the forces act, which is not at an implicit site's charge */
    fc_lattice reduced;
    double spacing;
    int32_t *queue;      /* the molecule in hand */
    double (*places)[3]; /* its particles, made whole, in that order */
    bool *seen;
    shares sums;
} survey;

/* Counts the particle at that place in the queue, and appends its new partners. */
static void visit(survey *s, size_t place, size_t *count)
{
    const fc_system *system = s->atoms;
    const int32_t i = s->queue[place];
    const fc_miss miss = fc_miss_of(s->audit, (size_t)i);
    const double *error = miss.error;
    double along2 = 0;
    bool is_split = false;
    for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
        const int32_t j = system->exclusion_partner[e];
        double d[3];
        fc_displacement(system, &s->reduced, (size_t)j, (size_t)i, d);
        const double r = fc_norm(d);
        is_split |= fc_distance(system->positions[j], system->positions[i], 3) > 1.001 * r;
        if (r < COINCIDING * s->spacing)
            along2 = fmax(along2, r > 0 ? pow(fc_dot(error, d) / r, 2) : fc_dot(error, error));
        if (s->seen[j])
            continue;
        s->seen[j] = true;
        s->queue[*count] = j;
        fc_add_scaled(s->places[place], 1, d, s->places[(*count)++]);
    }
    s->sums.all += fc_dot(error, error);
    s->sums.split += is_split ? fc_dot(error, error) : 0;
    s->sums.split_count += is_split;
    s->sums.coinciding += along2;
}

static void add_molecule(survey *s, int32_t first)
{
    size_t count = 1;
    s->queue[0] = first;
    s->seen[first] = true;
    for (size_t place = 0; place < count; place++)
        visit(s, place, &count);
    double centre[3] = {0}, net[3] = {0}, torque[3] = {0}, gyration2 = 0;
    for (size_t place = 0; place < count; place++)
        fc_add_scaled(centre, 1 / (double)count, s->places[place], centre);
    for (size_t place = 0; place < count; place++) {
        const fc_miss miss = fc_miss_of(s->audit, (size_t)s->queue[place]);
        double arm[3], turn[3];
        fc_add_scaled(s->places[place], -1, centre, arm);
        fc_cross(arm, miss.error, turn);
        fc_add_scaled(net, 1, miss.error, net);
        fc_add_scaled(torque, 1, turn, torque);
        gyration2 += fc_dot(arm, arm) / (double)count;
    }
    s->sums.net += fc_dot(net, net);
    s->sums.torque += fc_relative(fc_dot(torque, torque), gyration2);
    s->sums.molecules++;
}

static void conclude(fc_mismatch *mismatch, const shares *sums)
{
    const double left = MOST_LEFT2 * sums->all;
    if (!(sums->net <= left))
        return;
    if (sums->all - sums->coinciding <= left)
        fc_explain(mismatch, "excluded pairs",
                   "The error sits in excluded pairs that nearly coincide: it pushes the two apart "
                   "or together, equally. A program loses digits there if it takes the pair's "
                   "whole force away from an approximate one.");
    else if (sums->all - sums->split <= left &&
             (double)sums->split_count < 0.9 * (double)mismatch->audit->reference.system->count)
        fc_explain(mismatch, "excluded pairs",
                   "The error sits in excluded pairs that the boundary splits: it is on their %zu "
                   "particles, and cancels within each molecule. A program that does not take such "
                   "a pair's nearest image needs whole molecules.",
                   sums->split_count);
    else if (sums->net + sums->torque <= left && sums->molecules >= FEWEST_MOLECULES)
        fc_explain(mismatch, "bonded forces",
                   "The error acts between the atoms of a molecule: in each, it adds up to no "
                   "force and no torque. Constraints such as SHAKE do that, and so do bonds and "
                   "angles; write the forces with those switched off.%s",
                   mismatch->audit->frame->force_rounding
                       ? " They cancel between two files only at the very same positions, and so "
                         "not in a rerun of a dump with few digits."
                       : "");
}

/* A molecule is a set of particles that exclusions join. */
fc_status fc_cause_excluded_pairs(fc_mismatch *mismatch, fc_error *err)
{
    const fc_system *system = mismatch->audit->reference.system;
    if (!system->exclusion_start)
        return FC_OK;
    fc_auto_system atoms = {0};
    const fc_status status = fc_system_copy(system, system->count, &atoms, err);
    if (status)
        return status;
    fc_sites_return_to_atoms(&atoms);
    survey s = {.audit = mismatch->audit,
                .atoms = &atoms,
                .reduced = fc_image_lattice(mismatch->audit),
                .queue = calloc(system->count, sizeof *s.queue),
                .places = calloc(system->count, sizeof *s.places),
                .seen = calloc(system->count, sizeof *s.seen)};
    s.spacing = cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    const bool has_room = s.queue && s.places && s.seen;
    for (size_t i = 0; has_room && i < system->count; i++)
        if (!s.seen[i])
            add_molecule(&s, (int32_t)i);
    free(s.queue);
    free(s.places);
    free(s.seen);
    if (!has_room)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to find %zu particles' molecules",
                       system->count);
    conclude(mismatch, &s.sums);
    return FC_OK;
}
