/* Stars of an isotropic Hernquist sphere with G = M = a = 1 (Hernquist 1990, ApJ 356, 359). */
#pragma once

#include <math.h>
#include <stdlib.h>

static inline void draw_vector(double length, double vector[3])
{
    const double z = 2 * drand48() - 1, turn = 2 * M_PI * drand48();
    vector[0] = length * sqrt(1 - z * z) * cos(turn);
    vector[1] = length * sqrt(1 - z * z) * sin(turn);
    vector[2] = length * z;
}

/* The radius that holds this share of the mass. */
static inline double radius_holding(double share)
{
    return sqrt(share) / (1 - sqrt(share));
}

/* v^2 f(E), but for a constant factor, at this depth of the potential. */
static inline double speed_density(double speed, double depth)
{
    const double q2 = depth - speed * speed / 2, q = sqrt(q2);
    const double series = q * sqrt(1 - q2) * (1 - 2 * q2) * (8 * q2 * q2 - 8 * q2 - 3);
    return speed * speed * (3 * asin(q) + series) / pow(1 - q2, 2.5);
}

/* By rejection, under a ceiling a little above the highest of a hundred values. */
static inline double draw_speed(double radius)
{
    const double depth = 1 / (1 + radius), escape = sqrt(2 * depth);
    double ceiling = 0;
    for (int n = 1; n < 100; n++)
        ceiling = fmax(ceiling, 1.2 * speed_density(escape * n * n / 1e4, depth));
    for (;;) {
        const double speed = escape * drand48();
        if (!(ceiling * drand48() > speed_density(speed, depth)))
            return speed;
    }
}
