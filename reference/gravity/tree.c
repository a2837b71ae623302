/* A binary tree with quadrupoles (Barnes and Hut 1986), walked once for each group of neighbouring
 * particles (Barnes 1990), so that a node is applied to a whole vector of them. Bodies are parted
 * by their softening lengths first, so that one length holds between a group and a node. */
#include "reference/gravity/tree.h"

#include "core/cancel.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/gravity/softening.h"
#include "reference/parallel.h"

enum { LEAF_SIZE = 12, GROUP_SIZE = 8 * FC_LANES };

/* The softening length is sorted like a coordinate. */
enum { SOFTENING = 3, COORDINATES };

typedef struct body {
    double position[COORDINATES], mass;
    int32_t particle;
} body;

/* A node's first child follows it. */
typedef struct node {
    double centre[3], mass;
    double xx, xy, xz, yy, yz, zz; /* second moments about the centre */
    double radius;                 /* of the bodies that have mass; negative without any */
    bool is_mixed;                 /* its bodies differ in softening length */
    int32_t begin, end;            /* its bodies */
    size_t next;                   /* the first node that is not below it */
} node;

typedef struct tree {
    body *bodies;
    node *nodes;
    size_t node_count;
    fc_softening_kernel kernel;
    double opening;
} tree;

typedef struct bounds {
    double low[COORDINATES], high[COORDINATES];
} bounds;

static bounds bounds_of(const body *begin, const body *end)
{
    bounds box = {{INFINITY, INFINITY, INFINITY, INFINITY},
                  {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (const body *b = begin; b < end; b++)
        for (int a = 0; a < COORDINATES; a++) {
            box.low[a] = b->position[a] < box.low[a] ? b->position[a] : box.low[a];
            box.high[a] = b->position[a] > box.high[a] ? b->position[a] : box.high[a];
        }
    return box;
}

static int widest_axis(const bounds *box)
{
    int axis = 0;
    for (int a = 1; a < 3; a++)
        if (box->high[a] - box->low[a] > box->high[axis] - box->low[axis])
            axis = a;
    return axis;
}

/* Halves one side, and returns the first body of the upper half. Bodies that all lie in one place
 * are halved by number. */
static body *split(body *begin, body *end, const bounds *box, int axis)
{
    const double middle = box->low[axis] / 2 + box->high[axis] / 2;
    body *upper = begin;
    for (body *b = begin; b < end; b++)
        if (b->position[axis] < middle) {
            const body lower = *b;
            *b = *upper;
            *upper++ = lower;
        }
    return upper == begin || upper == end ? begin + (end - begin) / 2 : upper;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves a side, so the depth is bounded. */
static void build_subtree(tree *t, body *begin, body *end)
{
    node *made = &t->nodes[t->node_count++];
    *made = (node){.begin = (int32_t)(begin - t->bodies), .end = (int32_t)(end - t->bodies)};
    const bounds box = bounds_of(begin, end);
    made->is_mixed = box.low[SOFTENING] < box.high[SOFTENING];
    if (made->is_mixed || end - begin > LEAF_SIZE) {
        body *upper = split(begin, end, &box, made->is_mixed ? SOFTENING : widest_axis(&box));
        build_subtree(t, begin, upper);
        build_subtree(t, upper, end);
    }
    made->next = t->node_count;
}

/* Masses of both signs would leave a dipole, so a node that has a negative one is always opened.
 * So is a mixed one. */
static void take_moments(const body *bodies, bool quadrupoles, node *n)
{
    const double *first = bodies[n->begin].position;
    double moment[3] = {0}, d[3], radius2 = n->is_mixed ? (double)INFINITY : 0;
    for (const body *b = bodies + n->begin; b < bodies + n->end; b++) {
        fc_add_scaled(b->position, -1, first, d);
        fc_add_scaled(moment, b->mass, d, moment);
        n->mass += b->mass;
        radius2 = b->mass < 0 ? (double)INFINITY : radius2;
    }
    n->radius = radius2 > 0 ? radius2 : -1;
    if (radius2 > 0 || n->mass == 0)
        return;
    fc_add_scaled(first, 1 / n->mass, moment, n->centre);
    for (const body *b = bodies + n->begin; b < bodies + n->end; b++) {
        fc_add_scaled(b->position, -1, n->centre, d);
        const double mass = quadrupoles ? b->mass : 0;
        n->xx += mass * d[0] * d[0];
        n->xy += mass * d[0] * d[1];
        n->xz += mass * d[0] * d[2];
        n->yy += mass * d[1] * d[1];
        n->yz += mass * d[1] * d[2];
        n->zz += mass * d[2] * d[2];
        radius2 = b->mass > 0 && fc_dot(d, d) > radius2 ? fc_dot(d, d) : radius2;
    }
    n->radius = sqrt(radius2);
}

/* Neighbouring bodies, a column for each coordinate. Spare lanes repeat the last body. */
typedef struct group {
    int32_t begin;
    int lanes;
    double x[GROUP_SIZE], y[GROUP_SIZE], z[GROUP_SIZE];
    double ax[GROUP_SIZE], ay[GROUP_SIZE], az[GROUP_SIZE], depth[GROUP_SIZE];
} group;

FC_FOR_EACH_KERNEL void add_bodies(fc_softening_kernel kernel, double length, const tree *t,
                                   const node *leaf, group *g)
{
    for (int32_t j = leaf->begin; j < leaf->end; j++) {
        const body source = t->bodies[j];
        const int own_lane = j - g->begin;
#pragma omp simd
        for (int n = 0; n < g->lanes; n++) {
            const double x = source.position[0] - g->x[n], y = source.position[1] - g->y[n],
                         z = source.position[2] - g->z[n];
            const double r2 = x * x + y * y + z * z;
            const double counts = (n != own_lane) & (r2 + length * length > 0);
            const fc_softened unit = fc_soften(kernel, r2 + (1 - counts), length);
            const double well = counts * source.mass * unit.inverse,
                         pull = well * unit.inverse * unit.inverse * unit.pull;
            g->depth[n] += well * unit.depth;
            g->ax[n] += pull * x;
            g->ay[n] += pull * y;
            g->az[n] += pull * z;
        }
    }
}

/* With second moments Q and the D of softening.h, Taylor's series of a kernel g at the distance d
 * is -Phi = M g + (dQd D^2 g - tr Q D g) / 2. */
FC_FOR_EACH_KERNEL void add_quadrupole(fc_softening_kernel kernel, double length, const node *far,
                                       group *g)
{
    const node c = *far;
    const double trace = c.xx + c.yy + c.zz;
#pragma omp simd
    for (int n = 0; n < g->lanes; n++) {
        double x = c.centre[0] - g->x[n], y = c.centre[1] - g->y[n], z = c.centre[2] - g->z[n];
        const fc_softened unit = fc_soften(kernel, x * x + y * y + z * z, length);
        const double inverse = unit.inverse, inverse2 = inverse * inverse;
        x *= inverse;
        y *= inverse;
        z *= inverse;
        const double qx = c.xx * x + c.xy * y + c.xz * z, qy = c.xy * x + c.yy * y + c.yz * z,
                     qz = c.xz * x + c.yz * y + c.zz * z;
        const double along = qx * x + qy * y + qz * z;
        const double radial =
            c.mass * unit.pull + inverse2 * (unit.tide_slope * along - unit.tide * trace) / 2;
        g->depth[n] += inverse * (c.mass * unit.depth +
                                  inverse2 * (unit.tide * along - unit.pull * trace) / 2);
        g->ax[n] += inverse2 * (radial * x - unit.tide * inverse2 * qx);
        g->ay[n] += inverse2 * (radial * y - unit.tide * inverse2 * qy);
        g->az[n] += inverse2 * (radial * z - unit.tide * inverse2 * qz);
    }
}

FC_VECTORISED static void add_leaf(const tree *t, double length, const node *leaf, group *g)
{
    if (t->kernel == FC_SOFTENING_SPLINE)
        add_bodies(FC_SOFTENING_SPLINE, length, t, leaf, g);
    else
        add_bodies(FC_SOFTENING_PLUMMER, length, t, leaf, g);
}

/* Past its reach the spline leaves a bare mass, which is cheaper. */
FC_VECTORISED static void add_far_node(const tree *t, double length, double apart2, const node *far,
                                       group *g)
{
    const bool is_spline = t->kernel == FC_SOFTENING_SPLINE;
    if (is_spline && apart2 < pow(FC_SPLINE_REACH * length, 2))
        add_quadrupole(FC_SOFTENING_SPLINE, length, far, g);
    else
        add_quadrupole(FC_SOFTENING_PLUMMER, is_spline ? 0 : length, far, g);
}

static double distance2(const bounds *box, const double point[3])
{
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        const double below = box->low[a] - point[a], above = point[a] - box->high[a];
        const double outside = below > above ? below : above;
        sum += outside > 0 ? outside * outside : 0;
    }
    return sum;
}

static void walk(const tree *t, const node *targets, group *g)
{
    const int count = targets->end - targets->begin;
    const body *own = t->bodies + targets->begin;
    *g = (group){.begin = targets->begin, .lanes = (count + FC_LANES - 1) / FC_LANES * FC_LANES};
    for (int n = 0; n < g->lanes; n++) {
        const double *position = own[n < count ? n : count - 1].position;
        g->x[n] = position[0];
        g->y[n] = position[1];
        g->z[n] = position[2];
    }
    const bounds box = bounds_of(own, own + count);
    for (size_t at = 0; at < t->node_count;) {
        const node *n = &t->nodes[at];
        const double apart2 = distance2(&box, n->centre);
        const double length =
            fmax(own->position[SOFTENING], t->bodies[n->begin].position[SOFTENING]);
        if (n->radius < 0) {
            at = n->next;
        } else if (n->radius * n->radius < t->opening * t->opening * apart2) {
            add_far_node(t, length, apart2, n, g);
            at = n->next;
        } else if (n->next == ++at) {
            add_leaf(t, length, n, g);
        }
    }
}

/* The largest nodes that fit in a group. Returns how many. */
static size_t list_groups(const tree *t, size_t *groups)
{
    size_t count = 0;
    for (size_t at = 0; at < t->node_count;) {
        const bool fits =
            !t->nodes[at].is_mixed && t->nodes[at].end - t->nodes[at].begin <= GROUP_SIZE;
        if (fits)
            groups[count++] = at;
        at = fits ? t->nodes[at].next : at + 1;
    }
    return count;
}

static fc_status sum_field(const fc_system *system, const fc_nbody_params *params, double opening,
                           bool quadrupoles, double (*accelerations)[3], double *potential,
                           fc_error *err)
{
    const size_t count = system->count;
    fc_auto_free body *bodies = fc_scratch(count, sizeof *bodies);
    fc_auto_free node *nodes =
        fc_scratch(2 * count, sizeof *nodes); /* about an eighth is touched */
    fc_auto_free size_t *groups = fc_scratch(count, sizeof *groups);
    if (!bodies || !nodes || !groups)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a tree of %zu particles", count);
    tree t = {bodies, nodes, .kernel = params->kernel, .opening = opening};
    for (size_t i = 0; i < count; i++) {
        const double *r = system->positions[i];
        const double length = fc_softening_of(params, system->types ? system->types[i] : 0);
        t.bodies[i] = (body){{r[0], r[1], r[2], length}, system->masses[i], (int32_t)i};
    }
    build_subtree(&t, t.bodies, t.bodies + count);
#pragma omp parallel for schedule(dynamic, 64) if (fc_worth_threads(count, 100))
    for (size_t at = 0; at < t.node_count; at++)
        take_moments(t.bodies, quadrupoles, &t.nodes[at]);

    const size_t group_count = list_groups(&t, groups);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic, 8) if (fc_worth_threads(count, 2000))
    for (size_t k = 0; k < group_count; k++) {
        if (fc_is_cancelled(cancel))
            continue;
        const node *targets = &t.nodes[groups[k]];
        group g;
        walk(&t, targets, &g);
        for (int n = 0; n < targets->end - targets->begin; n++) {
            const int32_t i = t.bodies[targets->begin + n].particle;
            accelerations[i][0] = params->gravity * g.ax[n];
            accelerations[i][1] = params->gravity * g.ay[n];
            accelerations[i][2] = params->gravity * g.az[n];
            potential[i] = -params->gravity * g.depth[n];
        }
    }
    return fc_check_cancelled(err);
}

fc_status fc_tree_field(const fc_system *system, const fc_nbody_params *params, double opening,
                        double (*accelerations)[3], double *potential, fc_error *err)
{
    return sum_field(system, params, opening, true, accelerations, potential, err);
}

fc_status fc_tree_monopole_field(const fc_system *system, const fc_nbody_params *params,
                                 double opening, double (*accelerations)[3], double *potential,
                                 fc_error *err)
{
    return sum_field(system, params, opening, false, accelerations, potential, err);
}
