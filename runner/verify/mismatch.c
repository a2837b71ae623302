#include "runner/verify/mismatch.h"

#include <stdarg.h>

#include "core/vec3.h"
#include "runner/judge/spread.h"

/* A pattern that is this close to a mixture of the earlier ones adds nothing. */
static const double DEPENDENT = 1e-12;

static double product(const fc_mismatch *mismatch, const fc_pattern *a, const fc_pattern *b)
{
    double sum = 0;
    for (size_t r = 0; r < mismatch->rows; r++)
        sum += fc_relative(fc_dot(a->at[r], b->at[r]),
                           pow(mismatch->audit->reference.sizes[mismatch->particle[r]], 2));
    return sum;
}

double fc_pattern_distance(const fc_mismatch *mismatch, const fc_pattern *a, const fc_pattern *b)
{
    fc_pattern apart = *a;
    for (size_t r = 0; b && r < mismatch->rows; r++)
        fc_add_scaled(a->at[r], -1, b->at[r], apart.at[r]);
    return sqrt(product(mismatch, &apart, &apart));
}

static fc_status compute(const fc_loads *loads, const fc_method *method, fc_params params,
                         const fc_box *box, double (*forces)[3], fc_error *err)
{
    const fc_system *system = loads->system;
    const fc_setup setup = {
        .size = sizeof setup, .params = &params, .box = *box, .capacity = system->count};
    fc_input in = fc_system_input(system);
    in.targets = loads->particles;
    in.target_count = loads->count;
    fc_solver *solver = NULL;
    fc_status status = method->choose ? fc_method_choose(method, &setup, &in, &params, err) : FC_OK;
    if (!status)
        status = fc_solver_create(method, &setup, &solver, err);
    if (!status)
        status =
            fc_solver_compute(solver, &in, &(fc_output){sizeof(fc_output), .forces = forces}, err);
    fc_solver_destroy(solver);
    return status;
}

fc_status fc_forces_on_rows(const fc_mismatch *mismatch, const fc_method *method, fc_params params,
                            const fc_box *box, fc_pattern *forces, fc_error *err)
{
    fc_loads loads;
    fc_status status = fc_list_loads(mismatch->audit->reference.system, mismatch->particle,
                                     mismatch->rows, &loads, err);
    fc_auto_free double (*found)[3] = fc_scratch(loads.count, sizeof *found);
    if (!status && !found)
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", loads.count);
    if (!status && !(status = compute(&loads, method, params, box, found, err)) &&
        !(status = fc_spread_loads(&loads, found, err)))
        memcpy(forces->at, found, mismatch->rows * sizeof *found);
    free(loads.particles);
    return status;
}

void fc_spread_to_rows(const fc_mismatch *mismatch, double (*forces)[3], fc_pattern *pattern)
{
    fc_sites_spread(mismatch->audit->reference.system, forces, NULL);
    for (size_t r = 0; r < mismatch->rows; r++)
        memcpy(pattern->at[r], forces[mismatch->particle[r]], sizeof pattern->at[r]);
}

/* Gauss-Jordan on the normal equations, which need no pivoting. */
double fc_fit(const fc_mismatch *mismatch, const fc_pattern *target, const fc_pattern *patterns,
              int count, double *multiples)
{
    double matrix[FC_MOST_PATTERNS][FC_MOST_PATTERNS + 1] = {{0}};
    bool used[FC_MOST_PATTERNS] = {0};
    for (int p = 0; p < count; p++)
        for (int q = 0; q <= count; q++)
            matrix[p][q] = product(mismatch, &patterns[p], q < count ? &patterns[q] : target);
    for (int p = 0; p < count; p++) {
        used[p] = matrix[p][p] > DEPENDENT * product(mismatch, &patterns[p], &patterns[p]);
        for (int other = 0; used[p] && other < count; other++) {
            const double share = other == p ? 0 : matrix[other][p] / matrix[p][p];
            for (int q = 0; q <= count; q++)
                matrix[other][q] -= share * matrix[p][q];
        }
    }
    fc_pattern left = *target;
    for (int p = 0; p < count; p++) {
        multiples[p] = used[p] ? matrix[p][count] / matrix[p][p] : 0;
        for (size_t r = 0; r < mismatch->rows; r++)
            fc_add_scaled(left.at[r], -multiples[p], patterns[p].at[r], left.at[r]);
    }
    return sqrt(product(mismatch, &left, &left));
}

bool fc_accounts_for(const fc_mismatch *mismatch, double left)
{
    return isfinite(left) &&
           left <= FC_MOST_LEFT * sqrt(product(mismatch, &mismatch->miss, &mismatch->miss));
}

void fc_explain(fc_mismatch *mismatch, const char *cause, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    mismatch->explanation =
        json_pack("{s:s, s:o}", "cause", cause, "text", json_vsprintf(format, args));
    va_end(args);
}
