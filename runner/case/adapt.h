/* A case of ours, lent to a method of one's own: the same system and physics, and none of our
 * parameters. See docs/own-method.md. */
#pragma once

#include "runner/case/case.h"

/* Whether a swept key or an override means the same to every method of the family. */
bool fc_is_shared_key(const fc_family *family, const char *key, size_t length);

/* What all points of the case have, and the swept keys of its distinct points, for `own`. The sweep
 * is empty if the case would lose its point. The caller releases both. */
json_t *fc_adapt_common(const fc_algorithm *own, const fc_algorithm *ours, const json_t *common);
json_t *fc_adapt_sweep(const fc_algorithm *own, const fc_algorithm *ours, const json_t *common,
                       const json_t *sweep);

/* Many cases differ only in our parameters. Of the adapted points that are now the same, this keeps
 * the first. */
void fc_drop_repeated_points(fc_suite *suite);
