/* HOOMD-blue leaves the pairs within an excluded body out of its real-space sum, but does not take
 * them off its mesh, as forces within a body do not move it. Its logged forces therefore still hold
 * those pairs' smooth part, the force of q q' erf(alpha r) / r. The file does not give alpha, so
 * that one number is fitted. */

#include "core/vec3.h"
#include "formats/topology.h"
#include "reference/splittings/gaussian.h"
#include "runner/families/coulomb/verify/causes.h"

/* alpha times the longest distance within a body lies between these. */
static const double LEAST_REACH = 1e-3, MOST_REACH = 100;

/* A fit that leaves out less than this share of the forces within bodies may have found only the
 * mesh's error. */
static const double LEAST_SHARE_LEFT_OUT = 0.02;

typedef struct inner_pair {
    int32_t i, j;
    double d[3], r; /* from j to i */
} inner_pair;

typedef struct bodies {
    const fc_audit *audit;
    inner_pair *pairs;
    size_t count;
    double longest;
    double (*forces)[3];
} bodies;

static fc_status list_inner_pairs(bodies *b, fc_error *err)
{
    const fc_frame *frame = b->audit->frame;
    const size_t count = fc_count_linked_pairs(frame, 1U << FC_LINK_BODY);
    fc_auto_free fc_excluded_pair *all = fc_scratch(count, sizeof *all);
    b->pairs = calloc(count + 1, sizeof *b->pairs);
    /* HOOMD-blue does take a pair off its mesh if a bond or another link excludes it too. */
    const unsigned others = b->audit->point->system.links & ~(1U << FC_LINK_BODY);
    fc_auto_system corrected = {0};
    const fc_status status =
        all && b->pairs ? fc_exclude_links(b->audit, others | FC_SCALED_BONDS, &corrected, err)
                        : fc_fail(err, FC_ERR_MEMORY, "no memory for %zu pairs in bodies", count);
    if (!status)
        fc_list_linked_pairs(frame, 1U << FC_LINK_BODY, all);
    const fc_lattice reduced = fc_image_lattice(b->audit);
    for (size_t p = 0; !status && p < count; p++) {
        inner_pair pair = {.i = all[p].i, .j = all[p].j};
        fc_displacement(&frame->system, &reduced, (size_t)pair.i, (size_t)pair.j, pair.d);
        pair.r = fc_norm(pair.d);
        b->longest = fmax(b->longest, pair.r);
        if (pair.r > 0 && !fc_is_excluded(&corrected, pair.i, pair.j))
            b->pairs[b->count++] = pair;
    }
    return status;
}

/* The share of a pair's force that is on the mesh. An infinite alpha leaves all of it there. */
static double smooth_share(double alpha, double r)
{
    return isinf(alpha) ? 1 : 1 - fc_screened_pair(alpha, r * r).force_over_r * pow(r, 3);
}

/* Sets the forces for this alpha, and returns their error. */
static double subtract_smooth_part(double alpha, void *context)
{
    const bodies *b = context;
    const fc_frame *frame = b->audit->frame;
    const double *q = frame->system.charges;
    const double prefactor = fc_setting(b->audit->reference.standard, &fc_param_prefactor);
    memcpy(b->forces, frame->forces, frame->system.count * sizeof *b->forces);
    for (const inner_pair *pair = b->pairs; pair < b->pairs + b->count; pair++) {
        const double strength =
            prefactor * q[pair->i] * q[pair->j] * smooth_share(alpha, pair->r) / pow(pair->r, 3);
        fc_add_scaled(b->forces[pair->i], -strength, pair->d, b->forces[pair->i]);
        fc_add_scaled(b->forces[pair->j], strength, pair->d, b->forces[pair->j]);
    }
    return fc_reference_measure(&b->audit->reference, (const double (*)[3])b->forces).rms;
}

static double share_left_out(const bodies *b, double alpha)
{
    const double *q = b->audit->frame->system.charges;
    double whole = 0, left_out = 0;
    for (const inner_pair *pair = b->pairs; pair < b->pairs + b->count; pair++) {
        const double force = q[pair->i] * q[pair->j] / pow(pair->r, 2);
        whole += pow(force, 2);
        left_out += pow(force * (1 - smooth_share(alpha, pair->r)), 2);
    }
    return sqrt(fc_relative(left_out, whole));
}

/* As alpha grows the smooth part becomes the whole force, so the fit would also pass a run that
 * excluded nothing. Such forces keep all that they hold, which alpha = 0 does. */
static double fit_alpha(bodies *b)
{
    const fc_bracket range = {LEAST_REACH / b->longest, MOST_REACH / b->longest};
    const fc_minimum best =
        fc_minimize(subtract_smooth_part, b, range, FC_ALPHA_SCAN, FC_ALPHA_TOLERANCE);
    const double allowed = fmax(2 * best.value, b->audit->tolerance * b->audit->reference.scale);
    const bool excludes_nothing = share_left_out(b, best.x) < LEAST_SHARE_LEFT_OUT &&
                                  subtract_smooth_part((double)INFINITY, b) <= allowed;
    return excludes_nothing ? 0 : best.x;
}

fc_status fc_forces_between_bodies(const fc_audit *audit, fc_settings method,
                                   fc_exact_options options, double (**forces)[3], fc_error *err)
{
    const fc_system *system = &audit->frame->system;
    *forces = NULL;
    if (!(audit->point->system.links & 1U << FC_LINK_BODY))
        return FC_OK;
    if (!(*forces = calloc(system->count, sizeof **forces)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
    fc_audit own = *audit;
    bodies b = {.audit = &own, .forces = *forces};
    options.tolerance = audit->tolerance;
    fc_status status = fc_reference_open(&own.reference, audit->point, method, system,
                                         audit->forces, options, err);
    if (!status)
        status = list_inner_pairs(&b, err);
    if (!status)
        subtract_smooth_part(b.count > 0 ? fit_alpha(&b) : 0, &b);
    fc_reference_close(&own.reference);
    free(b.pairs);
    return status;
}
