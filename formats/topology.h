/* Bonds, and the pairs of particles that they join. */
#pragma once

#include "formats/frame.h"

typedef struct fc_bonded_pair {
    int32_t i, j; /* i < j */
    int bonds;    /* on the shortest path between them that counts: 1, 2 or 3 */
} fc_bonded_pair;

typedef struct fc_bonded_pairs {
    fc_bonded_pair *list;
    size_t count;
} fc_bonded_pairs;

/* The frame's 1-2, 1-3 and 1-4 pairs. The caller frees pairs->list, also after a failure. */
fc_status fc_list_bonded_pairs(const fc_frame *frame, fc_bonded_pairs *pairs, fc_error *err);

/* Puts the lower index of each pair first, and the pairs in an order in which they can be found. */
void fc_links_sort(fc_links *links);

/* Whether the sorted links hold the pair i < j. */
bool fc_links_hold(const fc_links *links, int32_t i, int32_t j);

typedef struct fc_header_pairs {
    fc_excluded_pair *list;
    size_t count;
} fc_header_pairs;

/* The pairs in the header key `exclusions`, which has i, j and the scale of each. The caller frees
 * pairs->list, also after a failure. */
fc_status fc_list_header_pairs(const fc_frame *frame, fc_header_pairs *pairs, fc_error *err);

/* HOOMD-blue's own words, by fc_link_kind. Ends with NULL. */
extern const char *const fc_link_names[];

/* How many pairs the frame's links of these kinds join; `kinds` has a bit for each. */
size_t fc_count_linked_pairs(const fc_frame *frame, unsigned kinds);

/* Lists those pairs, each excluded in full. A pair that two links join is listed twice. */
void fc_list_linked_pairs(const fc_frame *frame, unsigned kinds, fc_excluded_pair *pairs);

/* Gives a frame the bonds, links and virtual sites of another file of the same particles and, if it
 * lacks them, their charges and masses. `needs_ids` is for a format whose rows come in any order.
 */
fc_status fc_frame_adopt(fc_frame *frame, const fc_frame *topology, bool needs_ids, fc_error *err);
