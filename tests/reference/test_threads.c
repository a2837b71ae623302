#include <omp.h>

#include "tests/reference/errors.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/params.h"

static void expect_same_bits(const fc_method *method, const char *text)
{
    const fc_system *system = test_blob(1001);
    const fc_params *params = test_params(NULL, text);
    omp_set_num_threads(1);
    const test_result alone = test_evaluate(method, FC_DOUBLE, system, params);
    omp_set_num_threads(5);
    const test_result shared = test_evaluate(method, FC_DOUBLE, system, params);
    test_expect_same(&shared, &alone, 0, text);
}

Test(threads, do_not_change_a_bit)
{
    expect_same_bits(fc_ewald_cpu(), "alpha=1 cutoff=3 kcut=6");
    expect_same_bits(fc_p3m_cpu(), "alpha=1 cutoff=3 mesh=30,21,17 order=5");
    expect_same_bits(fc_p3m_cpu(), "alpha=1 cutoff=3 mesh=30,21,16 order=4 diff=ad");
}
