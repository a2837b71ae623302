/* Causes that lie in the sum as a whole: a slab correction, or a part that is missing. */
#include "core/params.h"
#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/verify/mismatch.h"

static const double TRIAL_ACCURACY = 1e-5;

/* An Ewald sum on the rows: the total if alpha is 0, else its real part. A slab of 0 is none. */
static fc_status ewald_on_rows(const fc_mismatch *mismatch, double alpha, double slab,
                               fc_pattern *forces, fc_error *err)
{
    const fc_system *system = &mismatch->audit->frame->system;
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, "accuracy", TRIAL_ACCURACY);
    fc_params_set(&params, "prefactor",
                  fc_get_number(mismatch->audit->stick.standard, "prefactor"));
    if (slab > 0)
        fc_params_set(&params, "slab", slab);
    if (alpha > 0) {
        fc_params_set(&params, "alpha", alpha);
        fc_params_set_text(&params, "part", "real");
    }
    fc_setup setup = {
        .size = sizeof setup, .params = &params, .box = system->box, .capacity = system->count};
    setup.box.periodic[2] = 1;
    fc_input in = fc_system_input(system);
    in.targets = mismatch->particle;
    in.target_count = mismatch->rows;
    fc_solver *solver = NULL;
    fc_status status = fc_method_choose(fc_ewald_cpu(), &setup, &in, &params, err);
    if (!status)
        status = fc_solver_create(fc_ewald_cpu(), &setup, &solver, err);
    if (!status)
        status = fc_solver_compute(solver, &in,
                                   &(fc_output){sizeof(fc_output), .forces = forces->at}, err);
    fc_solver_destroy(solver);
    return status;
}

static double distance(const fc_mismatch *mismatch, const fc_pattern *a, const fc_pattern *b)
{
    return fc_distance(*a->at, *b->at, 3 * mismatch->rows);
}

static double slab_in_use(const fc_mismatch *mismatch)
{
    return fmax(fc_get_number(mismatch->audit->stick.standard, "slab"), 0);
}

/* A dipole term is a uniform field, and with net charge one that grows along z. */
static void try_uniform_field(fc_mismatch *mismatch)
{
    const fc_system *system = &mismatch->audit->frame->system;
    fc_pattern patterns[4] = {0};
    for (size_t r = 0; r < mismatch->rows; r++) {
        const int32_t i = mismatch->particle[r];
        for (int a = 0; a < 3; a++)
            patterns[a].at[r][a] = system->charges[i];
        patterns[3].at[r][2] = system->charges[i] * system->positions[i][2];
    }
    double field[4];
    const int count =
        fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, 3, field)) ? 3 : 4;
    if (mismatch->rows < 4 ||
        !fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, count, field)))
        return;
    const bool along_z = hypot(field[0], field[1]) < 0.2 * fabs(field[2]) || count == 4;
    fc_explain(mismatch, along_z ? "slab" : "field",
               "The difference is a uniform field, (%.3g, %.3g, %.3g) per unit charge: %s.",
               field[0], field[1], field[2],
               along_z ? "a slab correction that one side lacks (see --slab), or an applied field"
                       : "an applied field, or a boundary other than tin foil");
}

fc_status fc_cause_slab(fc_mismatch *mismatch, fc_error *err)
{
    static const double FACTORS[] = {0, 1,
                                     3}; /* none, a cell that has its gap, and LAMMPS's usual */
    double best = 0, least = INFINITY;
    for (size_t f = 0; f < sizeof FACTORS / sizeof *FACTORS; f++) {
        fc_pattern other;
        if (FACTORS[f] == slab_in_use(mismatch))
            continue;
        const fc_status status = ewald_on_rows(mismatch, 0, FACTORS[f], &other, err);
        if (status)
            return status;
        /* A later factor must be clearly better. */
        if (distance(mismatch, &mismatch->given, &other) < 0.5 * least) {
            least = distance(mismatch, &mismatch->given, &other);
            best = FACTORS[f];
        }
    }
    if (!fc_accounts_for(mismatch, least))
        try_uniform_field(mismatch);
    else if (best > 0)
        fc_explain(mismatch, "slab", "The forces have a slab correction: they fit --slab %g.",
                   best);
    else
        fc_explain(mismatch, "slab",
                   "The forces have no slab correction: they are periodic along z.");
    return FC_OK;
}

/* How far `target` is from the real part at alpha = exp(x). */
static fc_status real_part_miss(const fc_mismatch *mismatch, const fc_pattern *target, double x,
                                double *miss, fc_error *err)
{
    fc_pattern real;
    const fc_status status = ewald_on_rows(mismatch, exp(x), slab_in_use(mismatch), &real, err);
    *miss = status ? 0 : distance(mismatch, target, &real);
    return status;
}

/* Golden-section search, between screening lengths of a quarter of and ten times the spacing. */
static fc_status fit_alpha(const fc_mismatch *mismatch, const fc_pattern *target, double *alpha,
                           double *left, fc_error *err)
{
    enum { ROUNDS = 14 };
    const double golden = (3 - sqrt(5)) / 2;
    const fc_system *system = &mismatch->audit->frame->system;
    const double spacing = cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    double from = log(0.1 / spacing), to = log(4 / spacing), x = from + golden * (to - from);
    fc_status status = real_part_miss(mismatch, target, x, left, err);
    for (int round = 0; round < ROUNDS && !status; round++) {
        const double next = x + golden * (to - x);
        double miss = 0;
        status = real_part_miss(mismatch, target, next, &miss, err);
        if (miss < *left) {
            from = x;
            x = next;
            *left = miss;
        } else {
            to = from;
            from = next;
        }
    }
    *alpha = exp(x);
    return status;
}

fc_status fc_cause_missing_part(fc_mismatch *mismatch, fc_error *err)
{
    static const char *const PARTS[] = {"real", "reciprocal"};
    fc_pattern lacking = {0};
    for (size_t r = 0; r < mismatch->rows; r++)
        fc_add_scaled(lacking.at[r], -1, mismatch->miss.at[r], lacking.at[r]);
    for (int kept = 0; kept < 2 && !mismatch->explanation; kept++) {
        double alpha = 0, left = 0;
        const fc_status status =
            fit_alpha(mismatch, kept == 0 ? &mismatch->given : &lacking, &alpha, &left, err);
        if (status)
            return status;
        if (!fc_accounts_for(mismatch, left) ||
            left > 0.2 * fc_fit(mismatch, &mismatch->given, NULL, 0, NULL))
            continue;
        fc_explain(mismatch, kept == 0 ? "no reciprocal part" : "no real part",
                   "The %s part is missing: the forces are the %s part alone, at alpha near %.3g. "
                   "To judge "
                   "that part, add --set part=%s --set alpha=X, with the program's own alpha.",
                   PARTS[1 - kept], PARTS[kept], alpha, PARTS[kept]);
        fc_set_number(mismatch->explanation, "alpha", alpha);
    }
    return FC_OK;
}
