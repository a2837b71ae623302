/* One frame of another program's forces, against the exact sum. See docs/verify.md. */
#pragma once

#include "runner/base/accuracy.h"
#include "runner/verify/prediction.h"

/* The relative rms error that a frame may have unless the user says otherwise. */
#define FC_USUAL_TOLERANCE 1e-3

/* Below this many particles, the CPU has finished before a GPU has started. */
enum { FC_WORTH_A_GPU = 5000 };

typedef struct fc_audit {
    const fc_case *point; /* the case that names the force */
    const fc_frame *frame;
    size_t index;       /* of the frame in its file */
    fc_accuracy stated; /* zeroed for the default, which the family may raise */
    double tolerance;   /* relative; it follows from `stated` once the exact forces are known */

    /* Set by fc_verify_frame, and valid while it runs. */
    const fc_units *units;     /* NULL if they are unknown, or mean nothing to this force */
    const double (*forces)[3]; /* the file's, as the reference's quantity; or the predicted ones */
    fc_prediction prediction;
    fc_reference reference;
    fc_force_error error;
    double floor;         /* the rms error that the file's digits alone cause */
    double *row_floors;   /* the same for each particle of the sample */
    fc_values padded;     /* the sum with the padding that was given, on the sample; may be empty */
    double padding_error; /* its rms distance from the exact sum */
} fc_audit;

static inline fc_audit fc_audit_of(const fc_case *point, const fc_frame *frame, size_t index,
                                   fc_accuracy stated)
{
    return (fc_audit){.point = point,
                      .frame = frame,
                      .index = index,
                      .stated = stated,
                      .tolerance =
                          stated.value > 0 && !stated.meaning ? stated.value : FC_USUAL_TOLERANCE};
}

/* Whether the prediction stands in for forces that the frame lacks. */
static inline bool fc_judges_settings(const fc_audit *audit)
{
    return audit->prediction.forces && !audit->frame->forces;
}

/* How far the file's force on one particle is from the right one. */
static inline fc_miss fc_miss_of(const fc_audit *audit, size_t particle)
{
    return fc_reference_miss(&audit->reference, audit->forces, particle);
}

/* Judges the frame and explains a failure. The caller frees `result`, also after a failure. */
fc_status fc_verify_frame(fc_audit *audit, fc_exact_options options, fc_result *result,
                          fc_error *err);

/* ---- The steps of fc_verify_frame. Each adds its own keys to the result's details. ---- */

/* Sets the audit's floors, and adds `floor`. */
fc_status fc_verify_floor(fc_audit *audit, json_t *details, fc_error *err);

/* The error that rounding to the file's digits gives one particle's force. */
double fc_floor_of_force(const fc_audit *audit, size_t i);

/* Adds `worst`, `by_type`, `by_component` and `profile`. */
fc_status fc_verify_breakdown(const fc_audit *audit, json_t *details, fc_error *err);

/* Adds the `explanation` of a frame that failed. */
fc_status fc_verify_explain(const fc_audit *audit, fc_result *result, fc_error *err);

/* A particle's id: a number, or text if it is past JSON's 63 bits. */
json_t *fc_describe_id(const fc_frame *frame, size_t i);
