/* For tests in .cu files, which are compiled once for each precision. */
#pragma once

#include <criterion/criterion.h>

#include <limits>

#include "gpu/real.cuh"

#if FC_SINGLE_BUILD
#define PRECISION_TEST(suite, name) Test(suite##_single, name)
#else
#define PRECISION_TEST(suite, name) Test(suite##_double, name)
#endif

using namespace FC_PRECISION;

constexpr double EPSILON = std::numeric_limits<real>::epsilon();
