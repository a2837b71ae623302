#include <math.h>
#include <stdio.h>

#include "runner/result_fields.h"
#include "runner/table.h"
#include "runner/verify/verdict.h"

void fc_print_frame_row(const json_t *result, bool first)
{
    if (first)
        printf("%5s %10s %9s  %10s %9s %9s %9s  %s\n", "frame", "step", "N", "rms error", "largest",
               "floor", "relative", "status");
    char step[32] = "-";
    if (json_object_get(result, "step"))
        snprintf(step, sizeof step, "%.0f", fc_get_number(result, "step"));
    printf("%5.0f %10s %9.0f  %10.4g %9.3g %9.1e %9.2e  %s\n",
           fc_number_at(result, "point", "frame"), step, fc_get_number(result, "n"),
           fc_number_at(result, "force_error", "rms"), fc_number_at(result, "force_error", "max"),
           fc_number_at(result, "floor", "rms"), fc_number_at(result, "force_error", "relative"),
           fc_result_failed(result) ? "FAIL" : "pass");
    fflush(stdout);
}

static double number_in(const json_t *result, const char *path)
{
    return json_number_value(fc_get_path(result, path));
}

static void print_accuracy(const json_t *accuracy)
{
    static const char *const MEANINGS[][3] = {
        {"lammps", "LAMMPS",
         "kspace_style accuracy: over the force of two unit charges a unit (or 1 A) apart"},
        {"gromacs", "GROMACS", "gmx pme_error: absolute, in kJ/mol/nm"},
        {"openmm", "OpenMM", "ewaldErrorTolerance: over the rms force"},
        {"espresso", "ESPResSo", "accuracy: absolute"},
        {"hoomd", "HOOMD-blue", "RMS error: absolute"}};
    if (accuracy)
        puts("\nIn each code's meaning of accuracy");
    for (size_t m = 0; m < sizeof MEANINGS / sizeof *MEANINGS; m++)
        if (json_object_get(accuracy, MEANINGS[m][0]))
            printf("  %-10s %9.2e  %s\n", MEANINGS[m][1], fc_get_number(accuracy, MEANINGS[m][0]),
                   MEANINGS[m][2]);
}

static void print_particles(const json_t *result)
{
    const json_t *worst = json_object_get(result, "worst"),
                 *types = json_object_get(result, "by_type");
    printf("\nWorst particles\n  %10s  %-10s %10s\n", "id", "type", "error");
    for (size_t w = 0; w < json_array_size(worst); w++) {
        const json_t *particle = json_array_get(worst, w);
        printf("  %10" JSON_INTEGER_FORMAT "  %-10s %10.3g\n",
               json_integer_value(json_object_get(particle, "id")), fc_get_text(particle, "type"),
               fc_get_number(particle, "error"));
    }
    if (json_array_size(types) > 1)
        printf("\nBy type\n  %-10s %7s %10s %9s\n", "type", "share", "rms error", "relative");
    for (size_t t = 0; json_array_size(types) > 1 && t < json_array_size(types); t++) {
        const json_t *type = json_array_get(types, t);
        printf("  %-10s %6.1f%% %10.3g %9.2e\n", fc_get_text(type, "type"),
               100 * fc_get_number(type, "share"), fc_get_number(type, "rms"),
               fc_get_number(type, "relative"));
    }
}

static void print_axes(const json_t *result)
{
    printf("\nBy axis\n     %9s  %s\n", "component",
           "rms error in ten slices along it, over the frame's");
    const char *axis = NULL;
    json_t *slices = NULL;
    size_t a = 0;
    json_object_foreach (fc_get_path(result, "profile.rms"), axis, slices) {
        printf("  %s  %9.3g ", axis,
               json_number_value(json_array_get(json_object_get(result, "by_component"), a++)));
        const double whole = number_in(result, "force_error.rms");
        for (size_t s = 0; s < json_array_size(slices); s++)
            if (json_is_number(json_array_get(slices, s)) && whole > 0)
                printf(" %4.1f", json_number_value(json_array_get(slices, s)) / whole);
            else
                printf(" %4s", "-");
        putchar('\n');
    }
}

void fc_print_frame_details(const json_t *result)
{
    printf("\nFrame %.0f against %s\n", number_in(result, "point.frame"),
           fc_label_of(json_object_get(result, "method")).text);
    printf("  rms force  %.6g\n", fc_get_number(result, "rms_force"));
    printf("  rms error  %.6g, or %.2e relative; the tolerance is %g\n",
           number_in(result, "force_error.rms"), number_in(result, "force_error.relative"),
           number_in(result, "checks.0.limit"));
    if (fc_get_path(result, "force_error.sample"))
        printf("             from %.0f particles; 95%% interval %.4g to %.4g\n",
               number_in(result, "force_error.sample"), number_in(result, "force_error.interval.0"),
               number_in(result, "force_error.interval.1"));
    const double floor = number_in(result, "floor.rms");
    printf("  floor      %.2g, from the digits that the file keeps%s\n", floor,
           floor > 4 * number_in(result, "force_error.rms")
               ? "; the error is far below it, so they seem to be exact"
               : "");
    print_accuracy(json_object_get(result, "accuracy"));
    print_particles(result);
    print_axes(result);
    if (json_object_get(result, "explanation"))
        printf("\n%s\n", fc_get_text(json_object_get(result, "explanation"), "text"));
}
