#include "reference/mesh/window.h"

#include <complex.h>

static fc_pieces (*const PIECES_OF[FC_WINDOWS])(const fc_mesh_shape *shape) = {
    [FC_WINDOW_BSPLINE] = fc_bspline_pieces,
    [FC_WINDOW_PROLATE] = fc_prolate_pieces,
};

/* Up to this frequency the Gauss rule is exact to rounding. From here on, integration by parts
 * multiplies rounding errors by at most 7! / (2 pi f)^7, which is below 1. */
static const double HIGHEST_SAMPLED = 0.64;

fc_window fc_window_of(const fc_mesh_shape *shape)
{
    fc_window window = {.order = shape->order, .pieces = PIECES_OF[shape->window](shape)};
    fc_panel_nodes(-0.5, 0.5, window.rule);
    return window;
}

FC_VECTORISED void fc_window_weights(const fc_window *window, double offset,
                                     double weight[restrict FC_LANES],
                                     double slope[restrict FC_LANES])
{
    const double t = offset - 0.5;
    double value[FC_LANES] = {0}, derivative[FC_LANES] = {0};
    for (int power = window->order - 1; power >= 0; power--)
#pragma GCC unroll FC_LANES
        for (int j = 0; j < FC_LANES; j++) {
            derivative[j] = derivative[j] * t + value[j];
            value[j] = value[j] * t + window->pieces.coefficient[power][j];
        }
    for (int j = 0; j < FC_LANES; j++) {
        weight[j] = value[j];
        slope[j] = derivative[j];
    }
}

/* F is exp(-i angle t) times this polynomial in t. */
static void sum_nodes(const fc_window *window, double angle, double complex sum[FC_MAX_ORDER])
{
    double complex phase[FC_MAX_ORDER];
    for (int j = 0; 2 * j < window->order; j++) {
        phase[j] = cexp(I * angle * (j - (window->order - 1) / 2.0));
        phase[window->order - 1 - j] = conj(phase[j]);
    }
    for (int power = 0; power < window->order; power++) {
        sum[power] = 0;
        for (int j = 0; j < window->order; j++)
            sum[power] += window->pieces.coefficient[power][j] * phase[j];
    }
}

/* As a function of t, F has the aliases as its Fourier coefficients. So by Parseval's theorem their
 * sums are the variances of F and H, and nothing is truncated. */
fc_alias_sums fc_window_aliases(const fc_window *window, double frequency)
{
    const double angle = 2 * M_PI * frequency;
    double complex sum[FC_MAX_ORDER], f[FC_PANEL_NODES], h[FC_PANEL_NODES];
    sum_nodes(window, angle, sum);
    fc_alias_sums sums = {0};
    for (int n = 0; n < FC_PANEL_NODES; n++) {
        const fc_node node = window->rule[n];
        double complex value = 0, slope = 0;
        for (int power = window->order; power-- > 0;) {
            slope = slope * node.at + value;
            value = value * node.at + sum[power];
        }
        const double complex turn = cexp(-I * angle * node.at);
        f[n] = value * turn;
        h[n] = slope * turn * (-I / (2 * M_PI));
        sums.own.u += node.weight * creal(f[n]);
        sums.own.t += node.weight * creal(h[n]);
    }
    for (int n = 0; n < FC_PANEL_NODES; n++) {
        const fc_node node = window->rule[n];
        const double complex df = f[n] - sums.own.u, dh = h[n] - sums.own.t;
        const double square = creal(df * conj(df));
        sums.uu += node.weight * square;
        sums.ut += node.weight * creal(df * conj(dh));
        sums.tt += node.weight * creal(dh * conj(dh));
        sums.ripple +=
            node.weight * (2 * sums.own.u * creal(df) + square) * cos(2 * M_PI * node.at);
    }
    return sums;
}

fc_window_wave fc_window_transform(const fc_window *window, double frequency)
{
    if (fabs(frequency) <= HIGHEST_SAMPLED)
        return fc_window_aliases(window, frequency).own;
    const double angle = 2 * M_PI * frequency;
    double complex sum[FC_MAX_ORDER];
    sum_nodes(window, angle, sum);

    /* `moment` is the integral of t^power exp(-i angle t); the ends are that integrand's. */
    double complex upper_end = cexp(-I * angle / 2), lower_end = conj(upper_end), moment = 0;
    fc_window_wave wave = {0};
    for (int power = 0; power < window->order; power++) {
        wave.t += power * cimag(sum[power] * moment) / (2 * M_PI);
        moment = (upper_end - lower_end - power * moment) * (I / angle);
        wave.u += creal(sum[power] * moment);
        upper_end *= 0.5;
        lower_end *= -0.5;
    }
    return wave;
}
