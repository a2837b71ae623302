/* The parameters that every mesh method has. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

__BEGIN_DECLS

enum { FC_MAX_ORDER = 8, FC_MAX_MESH_SIDE = 1 << 20 };

/* Most other codes stop at this order, so a B-spline goes past it unasked only where it must. */
enum { FC_USUAL_MAX_ORDER = 7 };

/* At this bandwidth a prolate function has fallen to 1e-16 at its ends. */
#define FC_MAX_BANDWIDTH 40.0

/* Nodes are indexed in 32 bits. */
#define FC_MAX_MESH_NODES 2147483647

typedef enum fc_diff { FC_DIFF_IK, FC_DIFF_AD } fc_diff;

/* Each back end has a table with a row for each of these. */
typedef enum fc_window_kind { FC_WINDOW_BSPLINE, FC_WINDOW_PROLATE, FC_WINDOWS } fc_window_kind;

typedef struct fc_mesh_shape {
    int dimensions; /* 2 or 3 */
    int size[3];    /* nodes along a, b and c; size[2] is 1 in two dimensions */
    int order;
    int channels; /* densities, one for each particle type */
    fc_diff diff;
    fc_window_kind window;
    double window_bandwidth; /* of a prolate window */
} fc_mesh_shape;

extern const fc_param_spec fc_param_mesh, fc_param_order, fc_param_diff, fc_param_window,
    fc_param_window_bandwidth;

/* Reads one channel. A mesh, order or bandwidth that is left out reads as 0. */
fc_status fc_mesh_shape_read(const fc_params *params, int dimensions, fc_mesh_shape *shape,
                             fc_error *err);

bool fc_mesh_shape_equal(const fc_mesh_shape *a, const fc_mesh_shape *b);

static inline bool fc_lacks_window_bandwidth(const fc_mesh_shape *shape)
{
    return shape->window == FC_WINDOW_PROLATE && shape->window_bandwidth == 0;
}

static inline size_t fc_mesh_nodes(const fc_mesh_shape *shape)
{
    return (size_t)shape->size[0] * (size_t)shape->size[1] * (size_t)shape->size[2];
}

/* Reads a per-axis parameter, repeating a single number; zeros if it is left out. */
fc_status fc_params_axes(const fc_params *params, const char *name, int dimensions, int values[3],
                         fc_error *err);

__END_DECLS
