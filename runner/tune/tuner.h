/* The search for the fastest settings that meet an accuracy on one frame. See docs/tune.md. */
#pragma once

#include <stdatomic.h>

#include "runner/base/accuracy.h"
#include "runner/case/yaml_tree.h"
#include "runner/tune/frames.h"

enum { FC_MOST_TRIED = 64, FC_SHORTLIST = 6 };

#define FC_NEEDS_ACCURACY "tune needs --accuracy X, the relative rms force error to reach"

/* Set the first block, zero the rest, and end with fc_tuner_close. It points into itself. */
typedef struct fc_tuner {
    const fc_case *point; /* of the tunable method; what its settings hold is not searched */
    double accuracy;      /* relative; 0 takes that of the settings, or else the run's error */
    const char *code;     /* another program whose limits to keep to; NULL takes the run's */
    fc_precision precision;
    fc_exact_options exact;             /* its `on_gpu` also says which back end is timed */
    const fc_accuracy_meaning *meaning; /* of the accuracy, until that has been made relative */
    bool frees_cutoff; /* the cutoff may change, even if the code's other forces share it */

    /* Set by fc_tuner_open and fc_tuner_search. */
    const struct fc_tunable *tunable;
    const fc_param_spec *const *searched; /* the parameters that name a result */
    fc_settings fixed;
    const fc_method *method;
    const fc_system *system;
    fc_frames frames;
    /* One for each setting that was timed. Those that are counted never change, so another thread
     * may read them while the search goes on. */
    fc_result tried[FC_MOST_TRIED];
    atomic_size_t tried_count;
    /* The settings of the frame's run; its method is NULL without them. Its status says whether
     * they meet the accuracy, and is FC_SKIP if they are those of another code than the tuner's. */
    fc_result baseline;

    /* For a method of one's own: the search of ours on the same frame, or NULL. That one has the
     * point with our method. */
    struct fc_tuner *beside;
    fc_case lent_point;

    /* For the family to set. */
    double allowance;     /* the relative error that a measured setting may have */
    const char *obstacle; /* completes "no setting reaches the accuracy", if that is the case */
    char comment_mark;    /* in the code's input, unless it is '#' */
    void *own;            /* which fc_tuner_close frees */
} fc_tuner;

typedef struct fc_tunable {
    const fc_algorithm *algorithm;
    /* The parameters that are searched, and those of the family's other methods; ends with NULL. */
    const fc_param_spec *const *searched;
    fc_status (*search)(fc_tuner *tuner, const fc_frame *frame, fc_error *err);

    /* The rest may be NULL. */
    const char *const *codes; /* the other programs that it can tune for; ends with NULL */
    /* Called once the reference of a frame is open. It may lower that reference's scale. */
    fc_status (*examine_frame)(fc_tuner *tuner, int index, const double (*forces)[3],
                               fc_error *err);
    /* Adds details to a result of the shortlist. `settings` is text to paste into the code, whose
     * name is `code`. */
    void (*describe)(const fc_tuner *tuner, fc_result *result);
    /* Writes, for people, what else there is to say of the best result. */
    void (*remark)(const fc_tuner *tuner, const fc_result *best, FILE *out);
} fc_tunable;

/* For fc_subject.edit: turns a case's method into its family's tunable one, with all that is
 * searched left open. A method of one's own stays, and its values are where the search starts. */
void fc_open_for_tuning(const fc_algorithm *algorithm, json_t *method);

/* Checks the request, before any file is read. */
fc_status fc_tuner_open(fc_tuner *tuner, fc_error *err);
/* Sets the relative accuracy, unless the tuner's precision cannot reach it. */
fc_status fc_tuner_set_accuracy(fc_tuner *tuner, double accuracy, fc_error *err);
/* The frame must last as long as the tuner. */
fc_status fc_tuner_search(fc_tuner *tuner, const fc_frame *frame, fc_error *err);
/* The best few that pass or, if none does, the most accurate. Returns how many. The caller frees
 * each. */
size_t fc_tuner_shortlist(const fc_tuner *tuner, fc_result list[FC_SHORTLIST]);
void fc_tuner_close(fc_tuner *tuner);

/* What a setting costs: the seconds that a model expects of the tuner's code, which are the detail
 * `cost_s`, or else our own time. */
double fc_cost_of(const fc_result *result);

/* Whether `a` is the better choice: it passes and costs less or, if both fail, is more accurate.
 * One with the detail `leaves_gpu` comes after those without. Either may be NULL. */
bool fc_tuner_prefers(const fc_result *a, const fc_result *b);
