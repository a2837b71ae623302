/* Causes that lie in virtual sites: TIP4P's, which no LAMMPS file shows, and forces that were never
 * spread. */
#include "core/vec3.h"
#include "formats/tip4p.h"
#include "runner/families/coulomb/verify/causes.h"

/* The forces are so nearly linear in qdist that each step of the fit gains a digit or two. */
enum { FIT_STEPS = 5 };

/* Where the fit starts. The TIP4P models have 0.13 to 0.18. */
static const double USUAL_QDIST_OVER_R0 = 0.15;

/* The file's atoms, and the water that they may be. */
typedef struct water {
    const fc_mismatch *mismatch;
    fc_system atoms;
    fc_tip4p model;
    double left, left_without; /* what the sum leaves unexplained with the sites, and without */
} water;

static bool starts_water(const fc_system *atoms, size_t i, int32_t oxygen)
{
    const int32_t *types = atoms->types;
    const double *q = atoms->charges;
    return i + 2 < atoms->count && types[i] == oxygen && types[i + 1] != oxygen &&
           types[i + 1] == types[i + 2] && q[i] < 0 &&
           fabs(q[i] + q[i + 1] + q[i + 2]) < 0.01 * -q[i];
}

/* Takes the mean geometry, if every atom of that type starts a water. Returns their number. */
static size_t measure_water(const water *w, int32_t oxygen, fc_tip4p *model)
{
    const fc_system *atoms = &w->atoms;
    const fc_lattice reduced = fc_image_lattice(w->mismatch->audit);
    size_t count = 0;
    double lengths = 0, angles = 0;
    for (size_t i = 0; i < atoms->count; i++) {
        if (atoms->types[i] != oxygen)
            continue;
        if (!starts_water(atoms, i, oxygen))
            return 0;
        double first[3], second[3];
        fc_displacement(atoms, &reduced, i + 1, i, first);
        fc_displacement(atoms, &reduced, i + 2, i, second);
        lengths += (fc_norm(first) + fc_norm(second)) / 2;
        angles += acos(fc_dot(first, second) / (fc_norm(first) * fc_norm(second)));
        if (count++ > 0)
            continue;
        snprintf(model->oxygen, sizeof model->oxygen, "%s", atoms->type_names[oxygen]);
        snprintf(model->hydrogen, sizeof model->hydrogen, "%s",
                 atoms->type_names[atoms->types[i + 1]]);
    }
    model->r0 = fc_rounded(lengths / (double)count, 4);
    model->theta0 = fc_rounded(angles / (double)count * 180 / M_PI, 5);
    return count;
}

static bool find_water(water *w)
{
    size_t most = 0;
    for (int32_t type = 0; type < w->atoms.type_count; type++) {
        fc_tip4p model = {0};
        const size_t count = measure_water(w, type, &model);
        w->model = count > most ? model : w->model;
        most = count > most ? count : most;
    }
    return most > 0;
}

/* As --tip4p does where there is no topology. */
static fc_status exclude_within_waters(water *w, fc_error *err)
{
    fc_system *atoms = &w->atoms;
    const int32_t oxygen = fc_find_type(atoms, w->model.oxygen);
    fc_auto_free fc_excluded_pair *pairs = fc_scratch(atoms->count, sizeof *pairs);
    if (!pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu pairs", atoms->count);
    size_t count = 0;
    for (int32_t i = 0; (size_t)i < atoms->count; i++)
        for (int32_t k = 0; k < 3 && atoms->types[i] == oxygen; k++)
            pairs[count++] = (fc_excluded_pair){i + k, i + (k + 1) % 3, 0};
    return fc_system_exclude(atoms, pairs, count, err);
}

static fc_status forces_with(const water *w, double qdist, fc_pattern *forces, fc_error *err)
{
    fc_tip4p model = w->model;
    model.qdist = qdist;
    fc_auto_system system = {0};
    fc_frame frame = {.ids = w->mismatch->audit->frame->ids};
    fc_status status = fc_system_copy(&w->atoms, w->atoms.count, &frame.system, err);
    if (!status)
        status = fc_tip4p_add_sites(&model, &w->atoms, &frame, err);
    system = frame.system;
    fc_audit audit = *w->mismatch->audit;
    audit.reference.system = &system;
    fc_mismatch of_water = *w->mismatch;
    of_water.audit = &audit;
    return status ? status
                  : fc_ewald_on_rows(&of_water, (fc_params){.size = sizeof(fc_params)},
                                     fc_is_slab(&audit) ? (double)INFINITY : 0, forces, err);
}

static fc_pattern difference(const fc_pattern *a, const fc_pattern *b)
{
    fc_pattern apart;
    for (size_t r = 0; r < FC_TRIAL_ROWS; r++)
        fc_add_scaled(a->at[r], -1, b->at[r], apart.at[r]);
    return apart;
}

/* The secant method, on the least squares. It gives up as soon as the line does not fit. */
static fc_status fit_qdist(water *w, fc_error *err)
{
    const fc_mismatch *mismatch = w->mismatch;
    double before = 0, *qdist = &w->model.qdist;
    fc_pattern earlier = {0}, latest = {0};
    *qdist = USUAL_QDIST_OVER_R0 * w->model.r0;
    fc_status status = forces_with(w, before, &earlier, err);
    w->left_without = fc_pattern_distance(mismatch, &mismatch->given, &earlier);
    for (int step = 0; step < FIT_STEPS && !status; step++) {
        if ((status = forces_with(w, *qdist, &latest, err)))
            break;
        const fc_pattern slope = difference(&latest, &earlier),
                         missing = difference(&mismatch->given, &latest);
        double multiple = 0;
        w->left = fc_fit(mismatch, &missing, &slope, 1, &multiple);
        const double change = multiple * (*qdist - before);
        before = *qdist;
        earlier = latest;
        *qdist += change;
        if (fabs(change) < 1e-4 * before || !(w->left < w->left_without / 2))
            break;
    }
    return status;
}

/* The distance gets four digits, as the models have, unless the fit is clearly better with more. */
static void advise(fc_mismatch *mismatch, const water *w)
{
    const fc_tip4p *model = &w->model;
    const double error = w->left / fc_pattern_distance(mismatch, &mismatch->given, NULL);
    const double plain = fc_rounded(model->qdist, 4);
    const double qdist = fabs(plain / model->qdist - 1) < fmax(error, FC_TRIAL_ACCURACY)
                             ? plain
                             : fc_rounded(model->qdist, 6);
    json_auto_t *flag = json_sprintf("%s,%s,%g,%g,%g", model->oxygen, model->hydrogen, qdist,
                                     model->r0, model->theta0);
    fc_explain(mismatch, "tip4p",
               "The forces are those of TIP4P water, whose oxygen has its charge on a fourth site: "
               "they fit --tip4p %s. The distance to that site is fitted, and the bond and the "
               "angle are the frame's means.",
               json_string_value(flag));
    json_object_set(mismatch->explanation, "tip4p", flag);
}

fc_status fc_cause_tip4p(fc_mismatch *mismatch, fc_error *err)
{
    const fc_system *system = mismatch->audit->reference.system;
    const fc_sites *sites = &system->sites;
    if (!system->types || (sites->count > 0 && !fc_site_is_implicit(sites, sites->list)))
        return FC_OK;
    water w = {.mismatch = mismatch, .left = INFINITY};
    fc_status status = fc_system_copy(system, system->count, &w.atoms, err);
    fc_sites_return_to_atoms(&w.atoms);
    fc_sites_free(&w.atoms.sites);
    if (!status && find_water(&w) &&
        (system->exclusion_start || !(status = exclude_within_waters(&w, err))))
        status = fit_qdist(&w, err);
    fc_system_free(&w.atoms);
    if (!status && fc_accounts_for(mismatch, w.left) && w.left < FC_MOST_LEFT * w.left_without)
        advise(mismatch, &w);
    return status == FC_ERR_INPUT ? FC_OK : status; /* the fit has left the molecule */
}

fc_status fc_cause_unspread(fc_mismatch *mismatch, fc_error *err)
{
    const fc_frame *frame = mismatch->audit->frame;
    const fc_sites *sites = &frame->system.sites;
    if (sites->count == 0 || fc_site_is_implicit(sites, sites->list))
        return FC_OK;
    fc_auto_free double (*forces)[3] = fc_scratch(frame->system.count, sizeof *forces);
    if (!forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", frame->system.count);
    memcpy(forces, frame->forces, frame->system.count * sizeof *forces);
    fc_pattern spread;
    fc_spread_to_rows(mismatch, forces, &spread);
    if (fc_accounts_for(mismatch, fc_pattern_distance(mismatch, &spread, &mismatch->exact)))
        fc_explain(mismatch, "unspread",
                   "The forces on the virtual sites have not been handed to their parents. With "
                   "those shares added, the forces fit.");
    return FC_OK;
}
