/* The sampler, on made-up errors whose rms is known from all the particles. */
#include "core/random.h"
#include "core/vec3.h"
#include "reference/sample.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

enum { COUNT = 60000 };

typedef struct frame {
    double (*exact)[3], (*screen)[3], (*forces)[3];
    double *sizes;
    int32_t *types;
} frame;

/* Forces of about 1, which the judged ones and the screen miss by up to that much. */
static frame noisy(double error, double screen_error, uint64_t seed)
{
    const frame f = {test_alloc(COUNT, sizeof *f.exact), test_alloc(COUNT, sizeof *f.screen),
                     test_alloc(COUNT, sizeof *f.forces), test_alloc(COUNT, sizeof *f.sizes),
                     test_alloc(COUNT, sizeof *f.types)};
    uint64_t next = (seed + 1) << 32;
    for (size_t i = 0; i < COUNT; i++) {
        for (int a = 0; a < 3; a++) {
            f.exact[i][a] = 2 * fc_random_at(next++) - 1;
            f.forces[i][a] = f.exact[i][a] + error * (2 * fc_random_at(next++) - 1);
            f.screen[i][a] = f.exact[i][a] + screen_error * (2 * fc_random_at(next++) - 1);
        }
        f.sizes[i] = 1;
    }
    return f;
}

static fc_sample drawn_from(const frame *f)
{
    const fc_population all = {.count = COUNT,
                               .forces = (const double (*)[3])f->forces,
                               .screen = (const double (*)[3])f->screen,
                               .sizes = f->sizes,
                               .types = f->types,
                               .type_count = 2};
    fc_sample sample;
    assert_ok(fc_sample_draw(&all, FC_SAMPLE_SIZE, &sample, &err));
    cr_assert(sample.count == FC_SAMPLE_SIZE);
    for (size_t row = 1; row < sample.count; row++)
        cr_assert(sample.particles[row] > sample.particles[row - 1]);
    return sample;
}

static fc_sampled_rms estimated(const frame *f)
{
    fc_sample sample = drawn_from(f);
    double exact[FC_SAMPLE_SIZE][3];
    for (size_t row = 0; row < sample.count; row++)
        memcpy(exact[row], f->exact[sample.particles[row]], sizeof *exact);
    const fc_sampled_rms found = fc_sample_rms(&sample, *f->forces, *f->screen, *exact, 3);
    fc_sample_free(&sample);
    return found;
}

static double true_rms(const frame *f)
{
    double sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            sum += pow(f->forces[i][a] - f->exact[i][a], 2);
    return sqrt(sum / COUNT);
}

Test(sample, any_number_of_lost_forces_gives_the_true_rms)
{
    for (size_t lost = 1; lost < COUNT; lost *= 7) {
        const frame f = noisy(1e-5, 1e-4, lost);
        for (size_t n = 0; n < lost; n++)
            memset(f.forces[n * (COUNT / lost)], 0, sizeof *f.forces);
        /* The screen has each of these errors to 1e-4. */
        expect_near(estimated(&f).rms / true_rms(&f), 1, 1e-3, "rms");
    }
}

Test(sample, the_interval_holds_whether_the_screen_is_good_or_poor)
{
    enum { TRIES = 30 };
    int held = 0;
    for (int t = 0; t < TRIES; t++) {
        const frame f = noisy(1e-4, pow(10, -2 - 2 * (t % 3)), (uint64_t)t);
        const fc_sampled_rms found = estimated(&f);
        held += found.interval[0] <= true_rms(&f) && true_rms(&f) <= found.interval[1];
        cr_expect(found.interval[1] < 1.15 * found.interval[0]);
    }
    /* At 95%, more than five misses in thirty have a chance of 0.3%. */
    cr_expect(held >= TRIES - 5, "%d of %d", held, TRIES);
}

Test(sample, a_small_particle_and_a_rare_type_are_taken)
{
    const frame f = noisy(1e-2, 1e-4, 0);
    f.sizes[777] = 1e-3;
    f.types[5] = f.types[40000] = 1;
    fc_sample sample = drawn_from(&f);
    int found = 0;
    double stood_for = 0;
    for (size_t row = 0; row < sample.count; row++) {
        const int32_t i = sample.particles[row];
        found += (i == 777 || f.types[i] == 1) && sample.weights[row] == 1;
        stood_for += sample.weights[row];
    }
    cr_expect(found == 3);
    expect_near(stood_for / COUNT, 1, 0.05, "a thousand weights that vary by a third");
    fc_sample_free(&sample);
}

Test(sample, a_force_that_is_not_finite_is_the_worst)
{
    const frame f = noisy(1e-5, 1e-4, 0);
    f.forces[4321][1] = (double)NAN;
    const fc_sampled_rms found = estimated(&f);
    cr_expect(isnan(found.rms) && isnan(found.max) && found.worst == 4321);
}
