#include "bench/values.h"

#include <math.h>
#include <stdlib.h>

#include "core/status.h"

fc_status fc_values_alloc(fc_values *values, unsigned outputs, size_t rows, fc_error *err)
{
    *values = (fc_values){.outputs = outputs, .rows = rows};
    if (outputs & FC_OUT_FORCES)
        values->forces = calloc(rows + 1, sizeof *values->forces);
    if (outputs & FC_OUT_ENERGIES)
        values->energies = calloc(rows + 1, sizeof *values->energies);
    if (((outputs & FC_OUT_FORCES) && !values->forces) ||
        ((outputs & FC_OUT_ENERGIES) && !values->energies))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the results of %zu particles", rows);
    return FC_OK;
}

static void add(double *sum, double factor, const double *term, size_t count)
{
    for (size_t i = 0; sum && i < count; i++)
        sum[i] += factor * term[i];
}

void fc_values_add(fc_values *sum, double factor, const fc_values *term)
{
    add((double *)sum->forces, factor, (const double *)term->forces, 3 * sum->rows);
    add(sum->energies, factor, term->energies, sum->rows);
    add(&sum->energy, factor, &term->energy, 1);
    add(sum->virial, factor, term->virial, 9);
    add(sum->terms, factor, term->terms, FC_MAX_TERMS);
}

static size_t nonfinite(const double *numbers, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; numbers && i < count; i++)
        found += isfinite(numbers[i]) ? 0U : 1U;
    return found;
}

size_t fc_values_count_nonfinite(const fc_values *values)
{
    return nonfinite((const double *)values->forces, 3 * values->rows) +
           nonfinite(values->energies, values->rows) + nonfinite(&values->energy, 1) +
           nonfinite(values->virial, 9) + nonfinite(values->terms, FC_MAX_TERMS);
}

void fc_values_free(fc_values *values)
{
    free(values->forces);
    free(values->energies);
    *values = (fc_values){0};
}
