#include "bench/timer.h"

#include <gsl/gsl_sort_double.h>
#include <unistd.h>

#include "core/status.h"
#include "driver/clock.h"
#include "gpu/device.h"

enum {
    MOST_MARKS = 2 * FC_LEAST_ROUND_CALLS,
    MOST_REPEATS = 1000,
    MOST_STAGE_REPEATS = 40,
    COLD_REPEATS = 7,
    PATIENCE_S = 5,
    /* Device launches are queued back to back, as in a simulation, so that the device does not
     * idle while the host wakes up between them. */
    DEVICE_BATCH = 10
};

/* Marks moments in the solver's stream of work. */
typedef struct stopwatch {
    fc_driver *driver;
    fc_mover *mover;   /* NULL if the particles stand still */
    int list_lifetime; /* in calls; 0 if the rounds take no account of a list */
    int round_calls;
    unsigned outputs;
    bool on_device;
    int least_repeats;
    int marks;
    void *event[MOST_MARKS];
    double moment[MOST_MARKS];
    int stage[MOST_MARKS]; /* the one that ends at each mark */
    fc_status status;      /* the first failure; the calls below do nothing after it */
    fc_error *err;
} stopwatch;

static void mark(void *context, int stage)
{
    stopwatch *watch = context;
    if (!watch->status && (watch->marks == MOST_MARKS || stage < 0 || stage >= FC_MAX_STAGES))
        watch->status =
            fc_fail(watch->err, FC_ERR_UNSUPPORTED,
                    "stage %d, report number %d, is past the timer's limits", stage, watch->marks);
    if (watch->status)
        return;
    if (watch->on_device)
        watch->status =
            fc_event_record(watch->event[watch->marks], watch->driver->stream, watch->err);
    watch->moment[watch->marks] = fc_clock();
    watch->stage[watch->marks++] = stage;
}

/* The time between a mark and the one before it. */
static double lap(stopwatch *watch, int end)
{
    double seconds = watch->moment[end] - watch->moment[end - 1];
    if (watch->on_device && !watch->status)
        watch->status =
            fc_event_seconds(watch->event[end - 1], watch->event[end], &seconds, watch->err);
    return seconds;
}

static void move(stopwatch *watch, int steps)
{
    if (watch->mover && !watch->status)
        watch->status = fc_mover_place(watch->mover, steps, watch->err);
}

/* A graph holds the box that it was captured in. */
static bool can_replay(const stopwatch *watch)
{
    return watch->on_device && watch->driver->method->capturable &&
           (!watch->mover || watch->mover->motion.strain == 0);
}

/* Replays `graph`, or calls the solver if that is NULL. A new box is part of the call. */
static void launch(stopwatch *watch, void *graph)
{
    if (watch->mover && !watch->status)
        watch->status = fc_mover_update(watch->mover, watch->err);
    if (watch->status)
        return;
    const fc_status status = graph ? fc_graph_launch(graph, watch->driver->stream, watch->err)
                                   : fc_driver_launch(watch->driver, watch->outputs, watch->err);
    if (status)
        watch->status = status;
}

static void launch_plainly(stopwatch *watch)
{
    launch(watch, NULL);
}

static void launch_marking_stages(stopwatch *watch)
{
    fc_input *in = &watch->driver->in;
    watch->marks = 0;
    mark(watch, 0);
    in->on_stage = mark;
    in->stage_context = watch;
    launch(watch, NULL);
    in->on_stage = NULL;
    in->stage_context = NULL;
}

static void *capture(stopwatch *watch, void (*work)(stopwatch *))
{
    void *graph = NULL, *stream = watch->driver->stream;
    if (!watch->status)
        watch->status = fc_graph_begin(stream, watch->err);
    if (watch->status)
        return NULL;
    work(watch);
    const fc_status ended = fc_graph_end(stream, &graph, watch->status ? NULL : watch->err);
    if (!watch->status)
        watch->status = ended;
    if (watch->status)
        fc_error_prefix(watch->err, "capturing a graph");
    return graph;
}

fc_spread fc_spread_of(double *samples, int count)
{
    gsl_sort(samples, 1, (size_t)count);
    return (fc_spread){
        .median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
        .min = samples[0],
        .lower_quartile = samples[count / 4],
        .upper_quartile = samples[count - 1 - count / 4],
        .repeats = count,
    };
}

/* Each call is a sample. Returns their number. */
static int time_batch(stopwatch *watch, void *graph, double *samples)
{
    const int batch = watch->on_device ? DEVICE_BATCH : 1;
    mark(watch, 0);
    for (int i = 0; i < batch; i++) {
        launch(watch, graph);
        mark(watch, 0);
    }
    for (int i = 0; i < batch; i++)
        samples[i] = lap(watch, i + 1);
    return batch;
}

/* Waits for the calls, each of which lies between two marks. */
static double collect_calls(stopwatch *watch)
{
    double seconds = 0;
    for (int end = 1; end < watch->marks; end += 2)
        seconds += lap(watch, end);
    watch->marks = 0;
    return seconds;
}

static void launch_between_marks(stopwatch *watch, void *graph)
{
    mark(watch, 0);
    launch(watch, graph);
    mark(watch, 0);
}

/* A round holds whole lifetimes of the list, so that it has their share of rebuilds. */
static void plan_rounds(stopwatch *watch)
{
    if (watch->list_lifetime > FC_LEAST_ROUND_CALLS) {
        launch_between_marks(watch, NULL);
        if (collect_calls(watch) * watch->list_lifetime > PATIENCE_S)
            watch->list_lifetime = 0;
    }
    const int period = watch->list_lifetime > 0 ? watch->list_lifetime : 1;
    watch->round_calls = (FC_LEAST_ROUND_CALLS + period - 1) / period * period;
}

/* A list from the round before might serve this one's start, and then never be built again. An
 * untimed call far from the start makes sure that every round begins with a rebuild. */
static void spoil_list(stopwatch *watch, void *graph)
{
    if (watch->list_lifetime == 0)
        return;
    move(watch, 3 * watch->list_lifetime);
    launch(watch, graph);
}

/* The mean of a round is one sample, since a median would hide the calls that rebuild a list. */
static int time_round(stopwatch *watch, void *graph, double *sample)
{
    double seconds = 0;
    spoil_list(watch, graph);
    for (int call = 0; call < watch->round_calls; call++) {
        if (watch->marks == MOST_MARKS)
            seconds += collect_calls(watch);
        move(watch, call);
        launch_between_marks(watch, graph);
    }
    *sample = (seconds + collect_calls(watch)) / watch->round_calls;
    return 1;
}

/* Runs at least one batch or round, and leaves the outputs of the last in the driver. */
static fc_spread repeat(stopwatch *watch, void *graph, double budget_s)
{
    const double start = fc_clock();
    double samples[MOST_REPEATS] = {0};
    int count = 0;
    do {
        if (!watch->status)
            watch->status = fc_driver_poison(watch->driver, watch->err);
        watch->marks = 0;
        count += (watch->mover ? time_round : time_batch)(watch, graph, samples + count);
    } while (!watch->status && count + DEVICE_BATCH <= MOST_REPEATS &&
             fc_clock() - start < (count < watch->least_repeats ? PATIENCE_S : budget_s));
    return fc_spread_of(samples, count);
}

static void time_both_launches(stopwatch *watch, double budget_s, fc_timing *timing)
{
    repeat(watch, NULL, budget_s / 2); /* brings the clock rate up */
    const fc_spread plain = repeat(watch, NULL, budget_s);
    timing->launch = "plain";
    timing->seconds = plain;
    timing->plain_s = plain.median;
    if (!can_replay(watch))
        return;
    void *graph = capture(watch, launch_plainly);
    repeat(watch, graph, 0); /* the first replay uploads the graph */
    const fc_spread replayed = repeat(watch, graph, budget_s);

    const bool graph_wins = replayed.median < plain.median;
    if (!graph_wins)
        repeat(watch, NULL, 0); /* so that the outputs left are the winner's */
    fc_graph_destroy(graph);
    timing->launch = graph_wins ? "graph" : "plain";
    timing->seconds = graph_wins ? replayed : plain;
    timing->graph_s = replayed.median;
}

static size_t cache_bytes(stopwatch *watch)
{
    fc_device_info device = {0};
    if (watch->on_device && !watch->status)
        watch->status = fc_device_open(watch->driver->device, &device, watch->err);
    const long last_level =
        watch->on_device ? (long)device.cache_bytes : sysconf(_SC_LEVEL3_CACHE_SIZE);
    return last_level > 0 ? (size_t)last_level : 1 << 25;
}

/* Each launch follows a write of twice the cache. On a device that write also gives the host its
 * head start, as a queue of launches would. */
static double time_cold(stopwatch *watch, bool as_graph)
{
    fc_arena flush = {.on_device = watch->on_device, .stream = watch->driver->stream};
    void *unused = NULL, *graph = as_graph ? capture(watch, launch_plainly) : NULL;
    const size_t bytes = 2 * cache_bytes(watch);
    if (!watch->status)
        watch->status = fc_arena_allocate(&flush, bytes, 1, &unused, watch->err);
    const double deadline = fc_clock() + 1;
    double samples[COLD_REPEATS] = {0};
    int count = 0;
    do {
        if (!watch->status)
            watch->status = fc_arena_fill(&flush, FC_NAN_BYTE, watch->err);
        watch->marks = 0;
        launch_between_marks(watch, graph);
        samples[count] = collect_calls(watch);
    } while (++count < COLD_REPEATS && !watch->status && fc_clock() < deadline);
    fc_graph_destroy(graph);
    fc_arena_release(&flush);
    return fc_spread_of(samples, count).median;
}

/* Adds each stage's time in one call to `stage_s`. */
static void time_call_by_stage(stopwatch *watch, void *graph, double stage_s[FC_MAX_STAGES])
{
    if (graph)
        launch(watch, graph);
    else
        launch_marking_stages(watch);
    if (graph && !watch->status)
        watch->status = fc_stream_wait(watch->driver->stream, watch->err);
    for (int m = 1; m < watch->marks; m++)
        stage_s[watch->stage[m]] += lap(watch, m);
}

static void time_stages_at_rest(stopwatch *watch, void *graph, double budget_s, fc_timing *timing)
{
    double calls[MOST_STAGE_REPEATS][FC_MAX_STAGES] = {{0}}, samples[MOST_STAGE_REPEATS];
    const double deadline = fc_clock() + budget_s;
    int count = 0;
    do
        time_call_by_stage(watch, graph, calls[count]);
    while (++count < MOST_STAGE_REPEATS && !watch->status && fc_clock() < deadline);
    for (int stage = 0; stage < FC_MAX_STAGES; stage++) {
        for (int call = 0; call < count; call++)
            samples[call] = calls[call][stage];
        timing->stage_s[stage] = fc_spread_of(samples, count).median;
    }
}

static void time_stages_in_motion(stopwatch *watch, void *graph, fc_timing *timing)
{
    spoil_list(watch, graph);
    for (int call = 0; call < watch->round_calls && !watch->status; call++) {
        move(watch, call);
        time_call_by_stage(watch, graph, timing->stage_s);
    }
    for (int stage = 0; stage < FC_MAX_STAGES; stage++)
        timing->stage_s[stage] /= watch->round_calls;
}

/* Marks cost time, so this is a pass of its own. In a graph they do not wait for the host. */
static void time_stages(stopwatch *watch, double budget_s, fc_timing *timing)
{
    void *graph = can_replay(watch) ? capture(watch, launch_marking_stages) : NULL;
    if (graph)
        launch(watch, graph);
    if (watch->mover)
        time_stages_in_motion(watch, graph, timing);
    else
        time_stages_at_rest(watch, graph, budget_s, timing);
    fc_graph_destroy(graph);
}

static fc_status measure(stopwatch *watch, fc_effort effort, fc_timing *timing, fc_values *timed,
                         fc_system *moved)
{
    *timing = (fc_timing){.launch = "call"};
    *timed = (fc_values){0};
    watch->on_device = watch->driver->method->memory == FC_DEVICE;
    watch->least_repeats = effort.repeats;
    for (int m = 0; watch->on_device && m < MOST_MARKS && !watch->status; m++)
        watch->status = fc_event_create(&watch->event[m], watch->err);
    if (watch->mover)
        plan_rounds(watch);
    timing->round_calls = watch->round_calls;

    if (watch->on_device)
        time_both_launches(watch, effort.seconds, timing);
    else
        timing->seconds = repeat(watch, NULL, effort.seconds);
    if (watch->mover && !watch->status)
        watch->status = fc_mover_snapshot(watch->mover, moved, watch->err);
    if (!watch->status)
        watch->status = fc_driver_read(watch->driver, watch->outputs, timed, watch->err);
    if (watch->driver->method->stages)
        time_stages(watch, effort.seconds / 2, timing);
    /* Single calls cannot show what a rebuild costs on average, so motion has no cold time. */
    if (effort.cold && !watch->mover)
        timing->cold_s = time_cold(watch, strcmp(timing->launch, "graph") == 0);

    for (int m = 0; m < MOST_MARKS; m++)
        fc_event_destroy(watch->event[m]);
    return watch->status;
}

fc_status fc_time(fc_driver *driver, unsigned outputs, fc_effort effort, fc_timing *timing,
                  fc_values *timed, fc_error *err)
{
    stopwatch watch = {.driver = driver, .outputs = outputs, .err = err};
    return measure(&watch, effort, timing, timed, NULL);
}

fc_status fc_time_in_motion(fc_mover *mover, int list_lifetime, unsigned outputs, fc_effort effort,
                            fc_timing *timing, fc_values *timed, fc_system *moved, fc_error *err)
{
    stopwatch watch = {.driver = mover->driver,
                       .mover = mover,
                       .list_lifetime = list_lifetime,
                       .outputs = outputs,
                       .err = err};
    const fc_status status = measure(&watch, effort, timing, timed, moved);
    return status ? status : fc_mover_rewind(mover, err);
}
