/* The error as a sum over pairs, fitted as a function of their distance. A cutoff gets the force
 * between distant charges wrong, and so does a mesh too coarse to hold it. Other forces act between
 * neighbours, whatever their charges. Noise, such as a thermostat's, fits neither. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit.h>

#include "core/vec3.h"
#include "runner/families/coulomb/verify/close_charges.h"

/* The functions are piecewise linear, with so many knots to one spacing of the charges. The fit's
 * first columns are of neighbours without their charges, and the rest of all pairs with them. */
enum {
    KNOTS_PER_SPACING = 5,
    NEAR_KNOTS = 7,
    KNOTS = FC_CLOSE_SPACINGS * KNOTS_PER_SPACING,
    COLUMNS = NEAR_KNOTS + KNOTS
};

/* Evidence is a fit that takes this share of the squared error, and this many times what chance
 * would. The cutoff has half of it where the program balances both parts of its error. */
static const double NEIGHBOURS_SHARE = 0.5, DISTANT_SHARE = 0.2, TIMES_CHANCE = 3;

/* A cutoff has no direction, so no component may have more than this share. */
static const double MOST_ALONG_ONE_AXIS = 0.6;

typedef struct row_terms {
    double knot_distance, charge;
    double columns[COLUMNS][3];
} row_terms;

static void add_pairs(void *context, fc_neighbours *batch)
{
    row_terms *row = context;
    for (int n = 0; n < batch->count; n++) {
        const double r = sqrt(batch->r2[n]),
                     d[3] = {batch->d[0][n], batch->d[1][n], batch->d[2][n]};
        const int below = (int)(r / row->knot_distance);
        for (int k = below; r > 0 && k <= below + 1 && k < KNOTS; k++) {
            const double weight = (1 - fabs(r / row->knot_distance - k)) / r;
            double *charged = row->columns[NEAR_KNOTS + k];
            fc_add_scaled(charged, weight * row->charge * batch->charge[n], d, charged);
            if (k < NEAR_KNOTS)
                fc_add_scaled(row->columns[k], weight, d, row->columns[k]);
        }
    }
}

typedef struct regression {
    size_t equations; /* three for each particle */
    double (*terms)[COLUMNS];
    double *errors;
    double component2[3]; /* their squares, summed */
} regression;

/* Each particle counts relative to its size, as in the other fits. */
static void fill(const fc_audit *audit, const fc_close_charges *close, regression *fit)
{
    const fc_reference *reference = &audit->reference;
    for (size_t r = 0; r < close->rows; r++) {
        const size_t i = close->particle[r];
        row_terms row = {.knot_distance = close->cells.range / KNOTS,
                         .charge = reference->system->charges[i]};
        fc_cells_visit(&close->cells, close->cells.slot[i], add_pairs, &row);
        const fc_miss miss = fc_miss_of(audit, i);
        for (int a = 0; a < 3; a++, fit->equations++) {
            fit->errors[fit->equations] = miss.error[a] / reference->sizes[i];
            fit->component2[a] += pow(fit->errors[fit->equations], 2);
            for (int c = 0; c < COLUMNS; c++)
                fit->terms[fit->equations][c] = row.columns[c][a] / reference->sizes[i];
        }
    }
}

/* The squared error that the first `columns` leave; NaN if the fit fails. */
static double left_by(const regression *fit, size_t columns, gsl_multifit_linear_workspace *work)
{
    double multiples[COLUMNS], covariance[COLUMNS * COLUMNS], left = 0;
    const gsl_matrix_view terms =
        gsl_matrix_view_array_with_tda(*fit->terms, fit->equations, columns, COLUMNS);
    const gsl_vector_view errors = gsl_vector_view_array(fit->errors, fit->equations);
    gsl_vector_view c = gsl_vector_view_array(multiples, columns);
    gsl_matrix_view cov = gsl_matrix_view_array(covariance, columns, columns);
    size_t rank = 0;
    gsl_error_handler_t *handler = gsl_set_error_handler_off();
    const int failed = gsl_multifit_linear_tsvd(&terms.matrix, &errors.vector, 1e-10, &c.vector,
                                                &cov.matrix, &left, &rank, work);
    gsl_set_error_handler(handler);
    return failed ? (double)NAN : left;
}

static void conclude(fc_mismatch *mismatch, const regression *fit, bool is_everywhere,
                     gsl_multifit_linear_workspace *work)
{
    const double *along = fit->component2, all = along[0] + along[1] + along[2];
    const bool is_isotropic = fmax(along[0], fmax(along[1], along[2])) <= MOST_ALONG_ONE_AXIS * all;
    const double unfitted = left_by(fit, COLUMNS, work) / all;
    /* What one column would fit of noise as large as that. */
    const double chance = TIMES_CHANCE * unfitted / (double)(fit->equations - COLUMNS);
    const double neighbours = 1 - left_by(fit, NEAR_KNOTS, work) / all;
    const double distant = left_by(fit, 2 * (size_t)NEAR_KNOTS, work) / all - unfitted;
    const bool is_of_neighbours = neighbours >= fmax(NEIGHBOURS_SHARE, chance * NEAR_KNOTS);
    /* The C have one sign, so a force that ignores them looks like one that follows them. */
    const bool is_dispersion = fc_audits_dispersion(mismatch->audit);
    /* A virtual site's parents feel its neighbours too, whatever their own charges. */
    const bool has_sites = mismatch->audit->reference.system->sites.count > 0;
    if (is_of_neighbours && has_sites)
        return;
    if (is_of_neighbours && !is_dispersion)
        fc_explain(mismatch, "other forces",
                   "The forces seem to hold more than electrostatics: %.0f%% of the squared error "
                   "is a force between neighbours that ignores their charges. Write them with "
                   "every other interaction switched off.",
                   100 * neighbours);
    else if (is_everywhere && is_isotropic &&
             distant >= fmax(DISTANT_SHARE, chance * (KNOTS - NEAR_KNOTS)))
        fc_explain(mismatch, "coarse",
                   "The settings are too coarse: %.0f%% of the squared error is a wrong force "
                   "between distant %s, as from a short cutoff or a coarse mesh. `fieldcheck "
                   "tune` finds better ones.",
                   100 * distant, is_dispersion ? "particles" : "charges");
}

fc_status fc_cause_pair_errors(fc_mismatch *mismatch, fc_error *err)
{
    const size_t most = 3 * (size_t)FC_CLOSE_ROWS;
    fc_close_charges close;
    regression fit = {.terms = calloc(most, sizeof *fit.terms),
                      .errors = calloc(most, sizeof *fit.errors)};
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(most, COLUMNS);
    fc_status status = fc_close_charges_open(&close, mismatch->audit, err);
    if (!status && (!fit.terms || !fit.errors || !work)) {
        status = fc_fail(err, FC_ERR_MEMORY, "no memory to fit the error");
    } else if (!status && close.rows >= COLUMNS) {
        fill(mismatch->audit, &close, &fit);
        conclude(mismatch, &fit, fc_error_is_everywhere(&close, mismatch->audit), work);
    }
    fc_cells_free(&close.cells);
    gsl_multifit_linear_free(work);
    free(fit.terms);
    free(fit.errors);
    return status;
}
