#include "formats/topology.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/frame_copy.h"
#include "formats/gromacs/lend.h"
#include "formats/text.h"

enum { FURTHEST = 3 };

/* Particle i is bonded to partner[start[i] .. start[i + 1]). */
typedef struct graph {
    size_t *start;
    int32_t *partner;
    int32_t *queue, *visitor; /* for a walk: its particles, and the last walk to reach each */
} graph;

static void connect(const fc_frame *frame, const graph *g)
{
    for (size_t b = 0; b < frame->bond_count; b++)
        for (int end = 0; end < 2; end++)
            g->start[frame->bonds[b][end]]++;
    for (size_t i = 1; i <= frame->system.count; i++)
        g->start[i] += g->start[i - 1];
    for (size_t b = 0; b < frame->bond_count; b++)
        for (int end = 0; end < 2; end++)
            g->partner[--g->start[frame->bonds[b][end]]] = frame->bonds[b][1 - end];
}

static int compare_ends(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(int32_t[2]));
}

void fc_links_sort(fc_links *links)
{
    for (size_t l = 0; l < links->count; l++) {
        int32_t *ends = links->ends[l];
        if (ends[0] > ends[1])
            memcpy(ends, (const int32_t[]){ends[1], ends[0]}, sizeof *links->ends);
    }
    if (links->count > 0)
        qsort(links->ends, links->count, sizeof *links->ends, compare_ends);
}

bool fc_links_hold(const fc_links *links, int32_t i, int32_t j)
{
    const int32_t ends[2] = {i, j};
    return links->count > 0 && bsearch(ends, links->ends, links->count, sizeof ends, compare_ends);
}

static bool is_scaled_as(const fc_frame *frame, int span, fc_bonded_pair pair)
{
    return !frame->scales_only_spanned[span] ||
           fc_links_hold(&frame->spanned[span], pair.i, pair.j) ||
           (span == FC_ONE_THREE && fc_links_hold(&frame->spanned[FC_TWO_FOUR], pair.i, pair.j));
}

static bool has_path_of_three(const graph *g, fc_bonded_pair pair)
{
    for (size_t e = g->start[pair.i]; e < g->start[pair.i + 1]; e++)
        for (size_t f = g->start[g->partner[e]]; f < g->start[g->partner[e] + 1]; f++)
            for (size_t h = g->start[pair.j]; h < g->start[pair.j + 1]; h++)
                if (g->partner[f] == g->partner[h])
                    return true;
    return false;
}

/* A 1-3 pair that is dropped may still be a 1-4 pair, the other way round a ring of five. */
static void drop_unspanned(const fc_frame *frame, const graph *g, fc_bonded_pairs *pairs)
{
    size_t kept = 0;
    for (size_t p = 0; p < pairs->count; p++) {
        fc_bonded_pair pair = pairs->list[p];
        if (pair.bonds == 2 && !is_scaled_as(frame, FC_ONE_THREE, pair))
            pair.bonds = has_path_of_three(g, pair) ? 3 : FURTHEST + 1;
        if (pair.bonds < 3 || (pair.bonds == 3 && is_scaled_as(frame, FC_ONE_FOUR, pair)))
            pairs->list[kept++] = pair;
    }
    pairs->count = kept;
}

/* Breadth first from each particle. Only counts the pairs if there is no list. */
static void walk(const graph *g, size_t particles, fc_bonded_pairs *pairs)
{
    pairs->count = 0;
    memset(g->visitor, 0xff, particles * sizeof *g->visitor);
    for (int32_t i = 0; (size_t)i < particles; i++) {
        size_t head = 0, tail = 1;
        g->queue[0] = g->visitor[i] = i;
        for (int bonds = 1; bonds <= FURTHEST; bonds++)
            for (const size_t end = tail; head < end; head++)
                for (size_t e = g->start[g->queue[head]]; e < g->start[g->queue[head] + 1]; e++) {
                    const int32_t j = g->partner[e];
                    if (g->visitor[j] == i || tail == particles)
                        continue;
                    g->visitor[j] = i;
                    g->queue[tail++] = j;
                    if (j > i && pairs->list)
                        pairs->list[pairs->count] = (fc_bonded_pair){i, j, bonds};
                    pairs->count += j > i;
                }
    }
}

fc_status fc_list_bonded_pairs(const fc_frame *frame, fc_bonded_pairs *pairs, fc_error *err)
{
    *pairs = (fc_bonded_pairs){0};
    if (frame->bond_count == 0)
        return FC_OK;
    const size_t count = frame->system.count;
    const graph g = {calloc(count + 1, sizeof *g.start),
                     calloc(2 * frame->bond_count, sizeof *g.partner),
                     calloc(count, sizeof *g.queue), calloc(count, sizeof *g.visitor)};
    if (g.start && g.partner && g.queue && g.visitor) {
        connect(frame, &g);
        walk(&g, count, pairs);
        pairs->list = calloc(pairs->count + 1, sizeof *pairs->list);
    }
    if (pairs->list) {
        walk(&g, count, pairs);
        drop_unspanned(frame, &g, pairs);
    }
    free(g.start);
    free(g.partner);
    free(g.queue);
    free(g.visitor);
    return pairs->list ? FC_OK
                       : fc_fail(err, FC_ERR_MEMORY, "no memory for the pairs that %zu bonds join",
                                 frame->bond_count);
}

static size_t count_numbers(const char *text)
{
    static const char SEPARATORS[] = FC_BLANKS "[],";
    size_t count = 0;
    for (; *(text += strspn(text, SEPARATORS)); text += strcspn(text, SEPARATORS))
        count++;
    return count;
}

static bool is_particle(const fc_frame *frame, double number)
{
    return number >= 0 && number < (double)frame->system.count && number == floor(number);
}

fc_status fc_list_header_pairs(const fc_frame *frame, fc_header_pairs *pairs, fc_error *err)
{
    static const char KEY[] = "exclusions";
    *pairs = (fc_header_pairs){0};
    const char *text = fc_frame_text(frame, KEY);
    const size_t count = text ? count_numbers(text) : 0;
    if (count == 0)
        return FC_OK;
    if (count % 3 != 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "the key %s, '%.80s', must have three numbers for each pair: i, j and the "
                       "scale",
                       KEY, text);
    fc_auto_free double *numbers = fc_scratch(count, sizeof *numbers);
    pairs->list = calloc(count / 3, sizeof *pairs->list);
    if (!numbers || !pairs->list)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", count / 3);
    const fc_status status = fc_frame_numbers(frame, KEY, count, numbers, err);
    for (const double *pair = numbers; !status && pair < numbers + count; pair += 3) {
        if (!is_particle(frame, pair[0]) || !is_particle(frame, pair[1]) || pair[2] < 0 ||
            pair[2] > 1)
            return fc_fail(err, FC_ERR_INPUT,
                           "the key %s has '%.10g %.10g %g', but needs two particles in 0..%zu and "
                           "a scale in 0..1",
                           KEY, pair[0], pair[1], pair[2], frame->system.count - 1);
        pairs->list[pairs->count++] =
            (fc_excluded_pair){(int32_t)pair[0], (int32_t)pair[1], pair[2]};
    }
    return status;
}

const char *const fc_link_names[] = {"constraint", "body",         "angle",
                                     "dihedral",   "special_pair", NULL};

/* The first member past those of the body that starts at `first`. */
static size_t end_of_body(const fc_links *members, size_t first)
{
    size_t end = first;
    while (end < members->count && members->ends[end][0] == members->ends[first][0])
        end++;
    return end;
}

size_t fc_count_linked_pairs(const fc_frame *frame, unsigned kinds)
{
    size_t count = 0;
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        count += kinds >> kind & 1 && kind != FC_LINK_BODY ? frame->links[kind].count : 0;
    const fc_links *members = &frame->links[FC_LINK_BODY];
    for (size_t first = 0, size = 0; kinds >> FC_LINK_BODY & 1 && first < members->count;
         first += size) {
        size = end_of_body(members, first) - first;
        count += size * (size - 1) / 2;
    }
    return count;
}

void fc_list_linked_pairs(const fc_frame *frame, unsigned kinds, fc_excluded_pair *pairs)
{
    for (int kind = 0; kind < FC_LINK_KINDS; kind++) {
        const fc_links *links = &frame->links[kind];
        for (size_t l = 0; kinds >> kind & 1 && l < links->count; l++)
            if (kind == FC_LINK_BODY)
                for (size_t m = l + 1, end = end_of_body(links, l); m < end; m++)
                    *pairs++ = (fc_excluded_pair){links->ends[l][1], links->ends[m][1], 0};
            else
                *pairs++ = (fc_excluded_pair){links->ends[l][0], links->ends[l][1], 0};
    }
}

static fc_status check_same_particles(const fc_frame *frame, const fc_frame *topology,
                                      bool needs_ids, fc_error *err)
{
    if (frame->system.count != topology->system.count)
        return fc_fail(err, FC_ERR_INPUT, "it has %zu particles, but the topology has %zu",
                       frame->system.count, topology->system.count);
    if (needs_ids && !frame->ids)
        return fc_fail(err, FC_ERR_INPUT,
                       "it needs the column id, to match its atoms to the topology");
    for (size_t i = 0; frame->ids && topology->ids && i < frame->system.count; i++)
        if (frame->ids[i] != topology->ids[i])
            return fc_fail(err, FC_ERR_INPUT,
                           "it has the id %" PRId64 " where the topology has %" PRId64,
                           frame->ids[i], topology->ids[i]);
    return FC_OK;
}

fc_status fc_frame_adopt(fc_frame *frame, const fc_frame *topology, bool needs_ids, fc_error *err)
{
    const fc_status status = check_same_particles(frame, topology, needs_ids, err);
    if (status)
        return status;
    fc_system *system = &frame->system;
    const size_t bytes = system->count * sizeof(double);
    bool failed = false;
    if (!system->charges) {
        system->charges = fc_duplicate(topology->system.charges, bytes, &failed);
        frame->charge_digits = topology->charge_digits;
    }
    if (!system->masses)
        system->masses = fc_duplicate(topology->system.masses, bytes, &failed);
    if (topology->run.code[0])
        frame->run = topology->run;
    fc_frame_copy_bonds(topology, frame, &failed);
    if (failed)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the topology");
    return fc_is_of_gromacs(topology) ? fc_gmx_lend(topology, frame, err)
                                      : fc_sites_copy(&topology->system, system, err);
}
