#include "formats/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/box.h"
#include "formats/gromacs/lend.h"
#include "formats/text.h"

/* The limit is low because keys are found by linear search. */
enum { MOST_KEYS = 1024 };

/* What %g prints, and so the least that text without trailing zeros is taken to have. */
enum { USUAL_DIGITS = 6 };

double fc_digits_step(const fc_digits *digits, double value)
{
    if (digits->bits)
        return value == 0 ? 0 : ldexp(1, ilogb(value) + 1 - digits->bits);
    const double significant = fmax(digits->significant, digits->padded ? 1 : USUAL_DIGITS);
    const double by_size = value == 0 ? 0 : pow(10, floor(log10(fabs(value))) + 1 - significant);
    return digits->padded ? fmax(by_size, pow(10, -digits->decimals)) : by_size;
}

static size_t find_key(const fc_frame *frame, const char *key)
{
    size_t k = 0;
    while (k < frame->key_count && strcasecmp(frame->keys[k].name, key) != 0)
        k++;
    return k;
}

const char *fc_frame_text(const fc_frame *frame, const char *key)
{
    const size_t k = find_key(frame, key);
    return k < frame->key_count ? frame->keys[k].text : NULL;
}

fc_status fc_frame_numbers(const fc_frame *frame, const char *key, size_t count, double *numbers,
                           fc_error *err)
{
    const char *text = fc_frame_text(frame, key);
    if (!text)
        return fc_fail(err, FC_ERR_INPUT, "the file's header has no key '%s'", key);
    const fc_status status = fc_parse_numbers(text, count, numbers, err);
    return status ? fc_fail_in(err, status, "%s", key) : FC_OK;
}

fc_status fc_frame_set_text(fc_frame *frame, const char *key, const char *text, fc_error *err)
{
    const size_t k = find_key(frame, key);
    if (k == MOST_KEYS)
        return fc_fail(err, FC_ERR_INPUT, "key '%.80s' is past the limit of %d keys", key,
                       MOST_KEYS);
    if (!frame->keys)
        frame->keys = calloc(MOST_KEYS, sizeof *frame->keys);
    const fc_frame_key entry = {strdup(key), strdup(text)};
    if (!frame->keys || !entry.name || !entry.text) {
        free(entry.name);
        free(entry.text);
        return fc_fail(err, FC_ERR_MEMORY, "no memory for key '%.80s'", key);
    }
    free(frame->keys[k].name);
    free(frame->keys[k].text);
    frame->keys[k] = entry;
    frame->key_count += k == frame->key_count;
    return FC_OK;
}

fc_status fc_frame_set_numbers(fc_frame *frame, const char *key, size_t count,
                               const double *numbers, fc_error *err)
{
    const size_t size = count * sizeof " -1.2345678901234567e-308" + 1;
    fc_auto_free char *text = fc_scratch(size, 1);
    if (!text)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for key '%.80s'", key);
    for (size_t i = 0, used = 0; i < count; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%.17g", i ? " " : "", numbers[i]);
    return fc_frame_set_text(frame, key, text, err);
}

void fc_frame_drop_key(fc_frame *frame, const char *key)
{
    const size_t k = find_key(frame, key);
    if (k == frame->key_count)
        return;
    free(frame->keys[k].name);
    free(frame->keys[k].text);
    frame->keys[k] = frame->keys[--frame->key_count];
    frame->keys[frame->key_count] = (fc_frame_key){0};
}

/* Rounding to a step errs by step / sqrt(12). */
double fc_frame_force_rounding(const fc_frame *frame, size_t i)
{
    if (frame->force_rounding)
        return frame->force_rounding[i];
    const double *stored = frame->accelerations ? frame->accelerations[i] : frame->forces[i];
    double sum = 0;
    for (int a = 0; a < 3; a++)
        sum += pow(fc_digits_step(&frame->force_digits, stored[a]), 2) / 12;
    return sqrt(sum);
}

/* Text readers have checked each mass as they read it, so that they could name its line. */
fc_status fc_frame_check(fc_frame *frame, fc_error *err)
{
    fc_system *system = &frame->system;
    fc_box_give_height(&system->box);
    const fc_status status = fc_box_check(&system->box, err);
    for (size_t i = 0; !status && system->masses && i < system->count; i++)
        if (system->masses[i] < 0)
            return fc_fail(err, FC_ERR_INPUT, "particle %s has a negative mass, %g",
                           fc_frame_id(frame, i).text, system->masses[i]);
    system->sites.are_given = fc_gmx_has_given_sites(frame);
    return status ? status : fc_sites_settle(system, err);
}

fc_status fc_frame_weigh_accelerations(fc_frame *frame, fc_error *err)
{
    const fc_system *system = &frame->system;
    frame->accelerations = frame->forces;
    frame->forces = calloc(system->count + 1, sizeof *frame->forces);
    if (!frame->forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
    for (size_t i = 0; i < system->count; i++)
        for (int a = 0; a < 3; a++)
            frame->forces[i][a] = system->masses[i] * frame->accelerations[i][a];
    return FC_OK;
}

void fc_frame_drop_results(fc_frame *frame)
{
    for (size_t k = 0; k < frame->key_count; k++) {
        free(frame->keys[k].name);
        free(frame->keys[k].text);
    }
    free(frame->keys);
    free(frame->forces);
    free(frame->accelerations);
    free(frame->force_rounding);
    free(frame->energies);
    free(frame->potential);
    free(frame->torques);
    free(frame->virials);
    free(frame->ids);
    free(frame->bonds);
    free(frame->lennard_jones);
    free(frame->electric_charges);
    fc_pair_coeffs_free(&frame->pair_coeffs);
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        free(frame->links[kind].ends);
    for (int span = 0; span < FC_SPANS; span++)
        free(frame->spanned[span].ends);
    *frame = (fc_frame){.system = frame->system};
}

void fc_frame_free(fc_frame *frame)
{
    fc_frame_drop_results(frame);
    fc_system_free(&frame->system);
}
