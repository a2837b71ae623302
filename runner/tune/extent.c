#include "runner/tune/extent.h"

#include <string.h>

#include "core/vec3.h"
#include "runner/difference.h"

static const double SHRINK = 0.8, LAST_SHARE = 0.002, FEWEST_INSIDE = 100;
enum { MOST_ROUNDS = 200 };

typedef struct sphere {
    double count, mass, moment[3];
} sphere;

static sphere weigh(const fc_system *system, const double center[3], double radius)
{
    sphere inside = {0};
    for (size_t i = 0; i < system->count; i++) {
        double d[3];
        fc_add_scaled(system->positions[i], -1, center, d);
        if (fc_dot(d, d) <= radius * radius && system->masses[i] > 0) {
            inside.count++;
            inside.mass += system->masses[i];
            fc_add_scaled(inside.moment, system->masses[i], d, inside.moment);
        }
    }
    return inside;
}

static double outermost(const fc_system *system, const double center[3])
{
    double radius = 0;
    for (size_t i = 0; i < system->count; i++)
        radius = fmax(radius, fc_distance(system->positions[i], center, 3));
    return radius;
}

bool fc_find_center(const fc_system *system, double center[3])
{
    memset(center, 0, 3 * sizeof *center);
    double radius = 2 * outermost(system, center);
    for (int round = 0; round < MOST_ROUNDS; round++, radius *= SHRINK) {
        const sphere inside = weigh(system, center, radius);
        if (inside.count < fmax(FEWEST_INSIDE, LAST_SHARE * (double)system->count))
            break;
        fc_add_scaled(center, 1 / inside.mass, inside.moment, center);
    }
    return fc_norm(center) > radius;
}

double fc_half_mass_radius(const fc_system *system, const double center[3])
{
    const double half = weigh(system, center, INFINITY).mass / 2;
    double low = 0, high = outermost(system, center);
    for (int round = 0; round < MOST_ROUNDS && high - low > 1e-3 * high; round++)
        *(weigh(system, center, (low + high) / 2).mass < half ? &low : &high) = (low + high) / 2;
    return high;
}
