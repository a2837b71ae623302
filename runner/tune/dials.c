/* A search that knows nothing of its parameters, which it calls dials. It turns one dial to a
 * faster setting, and then the others until the accuracy is met again. So it follows the edge of
 * the settings that pass, along which, say, a coarser mesh needs a smaller splitting parameter. */
#include "core/names.h"
#include "runner/tune/own.h"
#include "runner/tune/trials.h"

/* One step multiplies or divides a number by these, in turn. */
static const double STEPS[] = {1.3, 1.12, 1.05};
enum { STEP_COUNT = sizeof STEPS / sizeof *STEPS };

/* Errors span decades where other parameters change by tens of percent. */
static const double ACCURACY_POWER = 5;

/* As in the search of our own methods, a tenth of the accuracy stays in reserve. */
static const double SAFE_SHARE = 0.9;

/* Times that differ by less than this share are taken to be the same. */
static const double TIMING_NOISE = 0.03;

/* A first setting may be far from the accuracy. One that was made cheaper is near it. */
enum { MOST_SETTINGS = 300, FIRST_REPAIRS = 40, LATER_REPAIRS = 4, DIGITS = 3 };

typedef struct setting {
    fc_settings method;
    fc_measured measured;
    double used; /* of the allowed error; infinite if the method refuses it or gives no number */
    double seconds;
    bool is_recorded;
} setting;

typedef struct search {
    fc_tuner *tuner;
    const fc_param_spec *const *dials;
    setting tried[MOST_SETTINGS];
    size_t count;
    fc_status status; /* the first failure that ends the search */
    fc_error *err;
} search;

static bool passes(const setting *s)
{
    return s->used <= SAFE_SHARE;
}

static bool is_over(const search *s)
{
    return s->status || s->count == MOST_SETTINGS;
}

/* Takes over `method`. NULL if it is empty, or if the search is over. */
static setting *measure(search *s, fc_settings method)
{
    setting *found = NULL;
    for (size_t t = 0; t < s->count && !found; t++)
        found = json_equal(s->tried[t].method.values, method.values) ? &s->tried[t] : NULL;
    if (found || !method.values || is_over(s)) {
        fc_settings_free(&method);
        return found;
    }
    setting *made = &s->tried[s->count++];
    made->method = method;
    const fc_status status = fc_tuner_measure(s->tuner, method, &made->measured, s->err);
    const bool is_refused =
        status == FC_ERR_INPUT || status == FC_ERR_UNSUPPORTED || status == FC_ERR_MEMORY;
    s->status = is_refused && s->count > 1 ? FC_OK : status;
    const double used = made->measured.worst_case / s->tuner->allowance;
    made->used = status || isnan(used) ? (double)INFINITY : used;
    /* Other work on the machine only ever adds to a time. */
    made->seconds = status ? (double)INFINITY : made->measured.time.min_s;
    return made;
}

static void record(const search *s, setting *found)
{
    if (!found->is_recorded && isfinite(found->seconds))
        fc_tuner_add(s->tuner, found->method, &found->measured);
    found->is_recorded = true;
}

/* ---- One step of one dial ---- */

static int turns_of(const fc_param_spec *dial)
{
    if (dial->type == FC_PARAM_CHOICE)
        return fc_names_count(dial->choices);
    return 2;
}

/* Turn 0 lowers the number, and turn 1 raises it. */
static double stepped(const fc_param_spec *dial, double number, int turn, double step)
{
    const double factor = pow(step, (turn ? 1 : -1) * (fc_is_accuracy(dial) ? ACCURACY_POWER : 1));
    double next = fc_rounded(number * (number < 0 ? 1 / factor : factor), DIGITS);
    if (dial->type == FC_PARAM_INTEGER)
        next = turn ? fmax(rint(next), number + 1) : fmin(rint(next), number - 1);
    return fmin(fmax(next, dial->min), dial->max);
}

static setting *turned(search *s, const setting *from, const fc_param_spec *dial, int turn,
                       double step)
{
    const fc_settings next = fc_settings_copy(from->method);
    const json_t *value = fc_setting_json(next, dial);
    const int axes = (int)json_array_size(value);
    double numbers[3];
    for (int a = 0; a < 3; a++)
        numbers[a] = stepped(dial, fc_along_axis(value, a < axes ? a : 0), turn, step);
    if (dial->type == FC_PARAM_CHOICE || dial->type == FC_PARAM_BOOLEAN)
        fc_set(next, dial, turn);
    else if (axes > 0)
        fc_set_axes(next, dial, numbers, axes);
    else
        fc_set(next, dial, *numbers);
    return measure(s, next);
}

/* ---- The search ---- */

/* The neighbour that lowers the error most for the time that it adds; NULL if none lowers it. */
static setting *more_accurate(search *s, const setting *from, const fc_param_spec *kept,
                              double step)
{
    setting *best = NULL;
    double best_gain = 0;
    for (const fc_param_spec *const *dial = s->dials; *dial; dial++)
        for (int turn = 0; *dial != kept && turn < turns_of(*dial); turn++) {
            setting *next = turned(s, from, *dial, turn, step);
            if (!next || !(next->used < from->used))
                continue;
            /* What goes beyond the accuracy is worth nothing. */
            const double gain = log(from->used / fmax(next->used, SAFE_SHARE)) /
                                (fmax(log(next->seconds / from->seconds), 0) + 2 * TIMING_NOISE);
            if (!best || gain > best_gain) {
                best = next;
                best_gain = gain;
            }
        }
    return best;
}

/* A faster setting that passes, which starts with a turn of this dial; NULL if there is none. */
static setting *faster_by(search *s, const setting *best, const fc_param_spec *dial, int turn,
                          double step)
{
    const double longest = (1 - TIMING_NOISE) * best->seconds;
    setting *next = turned(s, best, dial, turn, step);
    for (int repair = 0; next && next->seconds < longest; repair++) {
        if (passes(next))
            return next;
        next = repair < LATER_REPAIRS ? more_accurate(s, next, dial, step) : NULL;
    }
    return NULL;
}

static setting *reach_accuracy(search *s, setting *now)
{
    size_t step = 0;
    for (int repair = 0; !passes(now) && repair < FIRST_REPAIRS && step < STEP_COUNT; repair++) {
        setting *next = more_accurate(s, now, NULL, STEPS[step]);
        step += !next;
        now = next ? next : now;
    }
    return now;
}

static void make_faster(search *s, setting *best, double step)
{
    for (bool has_gained = true; has_gained && !is_over(s);) {
        has_gained = false;
        for (const fc_param_spec *const *dial = s->dials; *dial; dial++)
            for (int turn = 0; turn < turns_of(*dial); turn++)
                for (setting *next = NULL; (next = faster_by(s, best, *dial, turn, step));) {
                    best = next;
                    /* The best after each size of step must find room. */
                    if (s->tuner->tried_count + STEP_COUNT < FC_MOST_TRIED)
                        record(s, best);
                    has_gained = true;
                }
    }
}

static setting *fastest(search *s)
{
    setting *best = NULL;
    for (setting *t = s->tried; t < s->tried + s->count; t++)
        best = passes(t) && (!best || t->seconds < best->seconds) ? t : best;
    return best;
}

fc_status fc_search_dials(fc_tuner *tuner, fc_settings start, const fc_param_spec *const *dials,
                          fc_error *err)
{
    fc_auto_free search *s = calloc(1, sizeof *s);
    if (!s)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune %s", tuner->method->name);
    s->tuner = tuner;
    s->dials = tuner->searched = dials;
    s->err = err;
    const fc_settings first = fc_settings_copy(start);
    for (const fc_param_spec *const *dial = dials; *dial; dial++)
        if ((*dial)->type == FC_PARAM_REAL && json_is_number(fc_setting_json(first, *dial)))
            fc_set(first, *dial, stepped(*dial, fc_setting(first, *dial), 0, 1));
    setting *now = measure(s, first);
    if (!s->status) {
        record(s, now);
        record(s, reach_accuracy(s, now));
    }
    for (size_t step = 0; step < STEP_COUNT && fastest(s); step++) {
        make_faster(s, fastest(s), STEPS[step]);
        record(s, fastest(s));
    }
    for (setting *t = s->tried; t < s->tried + s->count; t++) {
        fc_settings_free(&t->method);
        json_decref(t->measured.time.stages);
    }
    tuner->searched = NULL;
    return s->status;
}
