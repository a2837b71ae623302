/* The cells and particles that a method's capabilities allow. Each function fails with
 * FC_ERR_UNSUPPORTED and the limit. Its message leaves out what was asked, so that a run's summary
 * can count alike refusals. */
#pragma once

#include "core/system.h"

/* Those of a method that declares none have no limits. */
const fc_capabilities *fc_capabilities_of(const fc_method *method);

fc_status fc_accepts_cell(const fc_method *method, const fc_box *box, fc_error *err);
fc_status fc_accepts_count(const fc_method *method, size_t count, fc_error *err);

/* A code whose cutoff is limited to half the cell takes a pair's image by rounding along each cell
 * vector. In a sheared cell that is sure to be the nearest one only within half the cell's width.
 * This is how far apart the method's excluded pairs may be, and it is mostly infinite. */
double fc_exclusion_reach(const fc_method *method, const fc_box *box);

/* Their number, their net charge and their excluded pairs. */
fc_status fc_accepts_particles(const fc_method *method, const fc_system *system, fc_error *err);

/* Fails with "BACKEND's METHOD takes only ...". */
__attribute__((format(printf, 3, 4))) fc_status fc_takes_only(const fc_method *method,
                                                              fc_error *err, const char *format,
                                                              ...);
