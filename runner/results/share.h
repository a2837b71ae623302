/* How much of a run was judged on a plugin. See docs/capabilities.md. */
#pragma once

#include "runner/results/list.h"

/* Lines with the share of the plugin's jobs that were judged, and the reasons that cost the most.
 * A method that it lacks does not count. "" without a plugin. Free it with fc_text_free. */
char *fc_share_judged(fc_results results);
