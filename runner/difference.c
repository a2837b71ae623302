#include "runner/difference.h"

#include <math.h>

double fc_distance(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double d = b ? a[i] - b[i] : a[i];
        sum += d * d;
    }
    return sqrt(sum);
}

double fc_relative(double error, double scale)
{
    return error == 0 ? 0 : error / scale;
}

double fc_rms_force(const fc_values *values)
{
    return fc_relative(fc_distance((const double *)values->forces, NULL, 3 * values->rows),
                       sqrt((double)values->rows));
}

/* The first NaN is the worst of all. */
static void keep_worst(fc_worst *worst, double error, size_t particle)
{
    if (!isnan(worst->error) && !(error <= worst->error))
        *worst = (fc_worst){error, particle};
}

static void compare_forces(const fc_values *values, const fc_values *reference,
                           const int32_t *targets, fc_difference *difference)
{
    const double rows = (double)reference->rows;
    double mean2 = 0, mean4 = 0;
    for (size_t r = 0; r < reference->rows; r++) {
        const size_t i = targets ? (size_t)targets[r] : r;
        const double error = fc_distance(values->forces[i], reference->forces[r], 3);
        mean2 += error * error / rows;
        mean4 += error * error * error * error / rows;
        keep_worst(&difference->force_max, error, i);
    }
    /* The central limit theorem, on the mean of |dF|^2. */
    const double margin = 1.96 * sqrt(fmax(mean4 - mean2 * mean2, 0) / fmax(rows - 1, 1));
    difference->force_rms = sqrt(mean2);
    difference->force_interval[0] = margin > mean2 ? 0 : sqrt(mean2 - margin);
    difference->force_interval[1] = sqrt(mean2 + margin);
}

static double compare_energies(const fc_values *values, const fc_values *reference,
                               const int32_t *targets)
{
    double mean2 = 0;
    for (size_t r = 0; r < reference->rows; r++) {
        const double error =
            values->energies[targets ? (size_t)targets[r] : r] - reference->energies[r];
        mean2 += error * error / (double)reference->rows;
    }
    return sqrt(mean2);
}

fc_difference fc_difference_of(const fc_values *values, const fc_values *reference,
                               const int32_t *targets)
{
    fc_difference difference = {.outputs = values->outputs & reference->outputs};
    if (difference.outputs & FC_OUT_FORCES)
        compare_forces(values, reference, targets, &difference);
    if (difference.outputs & FC_OUT_ENERGIES)
        difference.energies_rms = compare_energies(values, reference, targets);
    if (difference.outputs & FC_OUT_ENERGY)
        difference.energy = fabs(values->energy - reference->energy);
    if (difference.outputs & FC_OUT_VIRIAL)
        difference.virial = fc_distance(values->virial, reference->virial, 9);
    return difference;
}

fc_worst fc_worst_relative_force(const fc_values *values, const fc_values *reference, double scale)
{
    fc_worst worst = {0};
    for (size_t i = 0; i < reference->rows; i++) {
        const double size = fmax(fc_distance(reference->forces[i], NULL, 3), scale);
        const double error = fc_distance(values->forces[i], reference->forces[i], 3);
        keep_worst(&worst, fc_relative(error, size), i);
    }
    return worst;
}
