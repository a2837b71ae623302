/* The forces that a run's own settings should give. They stand in for the code's forces if the
 * frame has none, and are otherwise what those are held to. See docs/verify.md. */
#pragma once

#include "runner/verify/reference.h"

/* Starts zeroed, and stays so if the run's settings are unknown. Errors are rms forces. */
typedef struct fc_prediction {
    double (*forces)[3];
    fc_settings method; /* ours, at the run's settings */
    const char *code;   /* the program's name, as in a sentence */
    double floor;       /* the error that the code's arithmetic adds at any settings */
    double latitude;    /* how far the known differences of its scheme may move its forces */
    double uncorrected; /* from excluded pairs that the code leaves on its mesh */
    double *on_cutoff;  /* for each particle, the force that rounding may count or leave out */
    fc_force_error error;
    fc_error obstacle; /* why settings that are known predict no forces */
} fc_prediction;

struct fc_audit;

void fc_prediction_free(fc_prediction *prediction);

/* Why the settings alone prove nothing about the tolerance; NULL if they do. */
const char *fc_why_settings_prove_nothing(const struct fc_audit *audit);

/* Adds the checks of the frame's forces against the prediction, if there are both, and concludes
 * the result anew. */
void fc_check_prediction(const struct fc_audit *audit, fc_result *result);

/* Adds `judged` and `prediction` to the details of a result that is concluded. */
void fc_describe_prediction(const struct fc_audit *audit, fc_result *result);
