/* The neighbour list that `skin` keeps between calls, together with the cell list behind it.
 *
 * For each cluster it holds the sources within cutoff + skin of one of its targets, in shells by
 * that distance. On every call the device measures how far the particles have moved and the box has
 * been strained. From that it decides how many shells can hold a pair within the cutoff, and when
 * all of them are too few, it sorts and lists again. The list holds only sites, so charges and
 * exclusions may change freely. */
#pragma once

#include "gpu/coulomb/columns.cuh"

namespace FC_PRECISION
{

/* The first shells divide the cutoff, so that the sources that may be excluded come together. The
 * others divide the skin evenly in r^2. */
constexpr int SHELLS = 16, INNER_SHELLS = 3;

/* A site's coordinates along the lattice vectors, in fixed point as a Level is. The difference of
 * two wraps to the nearest image by itself, and neither changes when the box is scaled. */
struct alignas(16) Fractions {
    Level along[3];
    real charge;
};

struct alignas(16) SegmentHead {
    Level anchor[3];  /* the centre of the cluster when it was listed */
    int first, count; /* of the cluster's sites */
    int first_entry;
};

/* A cluster's sources, or some of them if it has very many. */
struct Segment {
    SegmentHead head;
    uint16_t shell_end[SHELLS]; /* counted from the first entry */
};

/* The most sources in a segment. Water at 1.1 nm has about 430 for each cluster. */
constexpr int SEGMENT = 640;

/* The pair kernel reads this far past the end of a segment, while it ends a longer one beside it.
 */
constexpr int ENTRY_SLACK = SEGMENT + 3 * WARP;

struct ListState {
    /* For this call. */
    int stale;   /* the particles are sorted again */
    bool builds; /* and listed again */
    bool usable; /* false if the list could not be built; the pair kernel then searches */
    int shells;  /* that it must read */

    int pause;               /* calls until the next try, after a list could not be built */
    unsigned long long used; /* segments in the high half, and entries in the low */
    int clusters_taken;      /* by the listing kernel, after each block's first */
    /* As they were when the list was built. */
    int count;
    double cutoff, dual[3][3];

    /* Zero between calls. */
    real farthest2; /* the largest squared displacement, in cutoffs */
    unsigned blocks_done;
};

struct KeptList {
    ListState *d_state;
    Fractions *d_now;   /* by site */
    Level (*d_then)[3]; /* where each site was when the list was built */
    Segment *d_segments;
    int *d_entries; /* the sites of sources; all are valid, and ENTRY_SLACK more follow */
    int most_segments, most_entries;
    int follow_blocks, list_blocks; /* the most in a launch of either kernel */
};

/* Also makes the cell list wait until it is stale. All zero if the box is too thin for a list. */
KeptList kept_list_alloc(Context *context, const fc_coulomb_params &params, CellList *cells);

/* Brings the sites up to date, and decides whether the two lists still serve. */
void kept_list_follow(const KeptList &list, const CellList &cells, const Evaluation &evaluation);

/* Follows cell_list_build, and does nothing while the list serves. */
void kept_list_build(const KeptList &list, const CellList &cells, const Evaluation &evaluation);

__device__ __forceinline__ int segment_count(const ListState &state)
{
    return (int)(state.used >> 32);
}

/* The site as seen from `anchor`, at its nearest image. */
__device__ __forceinline__ Charge charge_of(const Edges &edges, const Level anchor[3],
                                            const Fractions &site)
{
    const real a = (real)(SignedWord)(site.along[0] - anchor[0]);
    const real b = (real)(SignedWord)(site.along[1] - anchor[1]);
    const real c = (real)(SignedWord)(site.along[2] - anchor[2]);
    return {{a * edges.a_x + b * edges.b_x, b * edges.b_y,
             a * edges.a_z + b * edges.b_z + c * edges.c_z},
            site.charge};
}

} // namespace FC_PRECISION
