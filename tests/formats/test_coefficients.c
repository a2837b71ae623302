#include "formats/coefficients.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"
#include "tests/support/systems.h"

static const fc_scf_params PARAMS = {
    .nmax = 3, .lmax = 2, .scale = 0.1 + 0.2, .center = {1.0 / 3, -2e19, 0}};

static double *random_values(void)
{
    double *values = test_alloc(fc_scf_coefficient_count(PARAMS.nmax, PARAMS.lmax), sizeof *values);
    uint64_t seed = 1;
    for (int n = 0; n <= PARAMS.nmax; n++)
        for (int l = 0; l <= PARAMS.lmax; l++)
            for (size_t i = 0; i < 2 * (size_t)(l + 1); i++)
                values[fc_scf_index(PARAMS.lmax, n, l, 0) + i] =
                    i == 1 ? 0 : (test_random(&seed) - 0.5) * pow(10, 90 * (n - l));
    return values;
}

static const char *written(fc_convention convention)
{
    const char *path = test_scratch_path("written.txt");
    assert_ok(fc_coefficients_write(path, convention, &PARAMS, random_values(), &err));
    return path;
}

static void expect_values(const fc_coefficients *read, int nmax, int lmax, const double *values,
                          const char *what)
{
    cr_assert(read->nmax == nmax && read->lmax == lmax, "%s: nmax %d, lmax %d", what, read->nmax,
              read->lmax);
    for (size_t i = 0; i < fc_scf_coefficient_count(nmax, lmax); i++)
        expect_near(read->values[i], values[i], 0, what);
}

static void expect_bad(const char *text, fc_convention convention, const char *words)
{
    fc_coefficients read;
    expect_refusal(
        fc_coefficients_read(test_scratch_file("bad.txt", text), convention, &read, &err),
        FC_ERR_INPUT, words);
    cr_expect_null(read.values);
}

Test(coefficient_files, every_convention_reads_back_exactly)
{
    for (fc_convention convention = 0; convention < FC_CONVENTION_UNSTATED; convention++) {
        fc_coefficients read;
        assert_ok(fc_coefficients_read(written(convention), FC_CONVENTION_UNSTATED, &read, &err));
        expect_values(&read, PARAMS.nmax, PARAMS.lmax, random_values(),
                      fc_convention_names[convention]);
        cr_expect(read.has_scale && read.has_center);
        assert_ok(fc_coefficients_match(&read, &PARAMS, &err));
        fc_coefficients_free(&read);
    }
}

Test(coefficient_files, galpy_and_gala_agree_once_read)
{
    fc_coefficients galpy, gala;
    assert_ok(fc_coefficients_read(test_root_path("cases/data/scf/lopsided_n6_l5.galpy.txt"),
                                   FC_CONVENTION_UNSTATED, &galpy, &err));
    assert_ok(fc_coefficients_read(test_root_path("cases/data/scf/lopsided_n6_l5.gala.txt"),
                                   FC_CONVENTION_UNSTATED, &gala, &err));
    cr_assert(galpy.nmax == 6 && galpy.lmax == 5 && gala.nmax == 6 && gala.lmax == 5);
    cr_expect(galpy.has_scale && galpy.scale == 0.7 && !galpy.has_center);
    expect_near(gala.values[0], 1.8677943119199871, 0, "S_000 as gala wrote it");
    for (size_t i = 0; i < fc_scf_coefficient_count(6, 5); i++) /* the data's accuracy */
        expect_near(galpy.values[i], gala.values[i], 1e-13 * fmax(1, fabs(gala.values[i])), "S, T");
    fc_coefficients_free(&galpy);
    fc_coefficients_free(&gala);
}

Test(coefficient_files, rows_read_the_same_however_they_were_saved)
{
    static const double VALUES[] = {1.5, 0, 0, 0, -0.25, 0, 0.125, 4};
    static const char *const SAVED[] = {
        "0 0 0 3 0\n0 1 0 -0.5 0\n0 1 1 0.125 4\n",
        "0 1 1 0.125 4\n0 0 0 3 0\n0 1 0 -0.5 0",
        "0.000e+00 0.000e+00 0.000e+00 3.000e+00 0.000e+00\n0.0 0.0 1.0 0.0 -0.0\n"
        "0.000e+00 1.000e+00 0.000e+00 -5.000e-01 0.000e+00\n0. 1. 1. 1.25e-01 4.\n",
        "\xEF\xBB\xBF# my halo\r\n\r\n0,0,0,3,0 # monopole\r\n0, 1, 0, -0.5, 0\r\n"
        "\t0\t1\t1\t0.125\t4\r\n\r\n",
        "n,l,m,Acos,Asin\n0,0,0,3,0\n0,1,0,-0.5,0\n0,1,1,0.125,4\n",
        "# Acos, scale 10 kpc, scale 0,7\n0 0 0 3 0\n0 1 0 -0.5 0\n0 1 1 0.125 4\n",
    };
    for (size_t i = 0; i < sizeof SAVED / sizeof *SAVED; i++) {
        fc_coefficients read;
        assert_ok(fc_coefficients_read(test_scratch_file("saved.txt", SAVED[i]),
                                       FC_CONVENTION_GALPY, &read, &err));
        expect_values(&read, 0, 1, VALUES, SAVED[i]);
        cr_expect(!read.has_scale && !read.has_center);
        fc_coefficients_free(&read);
    }
}

Test(coefficient_files, a_header_reads_the_same_however_it_was_typed)
{
    static const char *const HEADERS[] = {
        "# Snlm, scale 0.7, center 1 -2 3",
        "#SNLM\tScale\t0.7\tCenter\t1\t-2\t3",
        "## gala's Snlm with center=[1, -2, 3] scale=0.7",
        "# Snlm,scale: 0.7,center: 1 -2 3, made on Monday",
        "#\u00A0fieldcheck\u00A0SCF coefficients, version 1,nmax 0,lmax 0,scale 0.7,center 1 -2 3",
    };
    for (size_t i = 0; i < sizeof HEADERS / sizeof *HEADERS; i++) {
        const char *text = test_text("%s\n0 0 0 3 0\n# end of the coefficients\n", HEADERS[i]);
        fc_coefficients read;
        assert_ok(fc_coefficients_read(test_scratch_file("typed.txt", text), FC_CONVENTION_UNSTATED,
                                       &read, &err));
        cr_expect(read.values[0] == 3 && read.scale == 0.7 && read.center[1] == -2, "%s", text);
        fc_coefficients_free(&read);
    }
}

Test(coefficient_files, axisymmetric_arrays_need_only_m_0)
{
    fc_coefficients read;
    assert_ok(fc_coefficients_read(test_scratch_file("axi.txt", "0 0 0 3 0\n0 1 0 -1 0\n"),
                                   FC_CONVENTION_GALPY, &read, &err));
    expect_values(&read, 0, 1, (const double[]){1.5, 0, 0, 0, -0.5, 0, 0, 0}, "axisymmetric");
    fc_coefficients_free(&read);
}

Test(coefficient_files, a_convention_is_never_guessed)
{
    static const char *const VAGUE[] = {"", "# to compare with galpy\n", "# Acos for gala\n",
                                        "# Snlm from Acos\n", "# a galaxy on a cosine\n"};
    for (size_t i = 0; i < sizeof VAGUE / sizeof *VAGUE; i++)
        expect_bad(test_text("%s0 0 0 1 0\n", VAGUE[i]), FC_CONVENTION_UNSTATED, "does not say");
    expect_bad("# Snlm of a galaxy\n0 0 0 1 0\n", FC_CONVENTION_GALPY, "is gala's, not galpy's");
    expect_bad("0 0 0 1 0\n", FC_CONVENTION_FIELDCHECK, "is missing");
}

Test(coefficient_files, a_bad_row_is_named_by_its_line)
{
    static const char *const BAD[][2] = {
        {"0 0 0 2 0", ":2: n l m = 0 0 0 repeats line 1"},
        {"1 0 0 2", ":2: a row is n l m cos sin: '1 0 0 2' holds 4 numbers"},
        {"1 0 0 nan 0", ":2: a row is n l m cos sin: 'nan' is not a finite"},
        {"1 0 0 0,5 0", "'0,5' has a comma"},
        {"0.5 0 0 1 0", ":2: n is 0.5"},
        {"65 0 0 1 0", ":2: n is 65"},
        {"0 33 0 1 0", ":2: l is 33"},
        {"0 1 -1 1 0", ":2: m is -1"},
        {"0 0 1 1 0", ":2: m = 1 exceeds l = 0"},
        {"0 1 1 1 0", "end at line 2 without n l m = 0 1 0"},
        {"# Snlm, nmax 1", "end at line 1 without n l m = 1 0 0"},
        {"1 0 0 1 0\n# Snlm, nmax 0", "past the stated nmax 0"},
        {"# Snlm, scale -1", ":2: scale -1 is not positive"},
    };
    for (size_t i = 0; i < sizeof BAD / sizeof *BAD; i++)
        expect_bad(test_text("0 0 0 1 0\n%s\n", BAD[i][0]), FC_CONVENTION_GALA, BAD[i][1]);
    expect_bad("# Snlm\n", FC_CONVENTION_GALA, "no rows");
}

Test(coefficient_files, our_own_form_is_refused_wherever_it_is_cut)
{
    const char *whole = test_read_file(written(FC_CONVENTION_FIELDCHECK));
    for (int length = (int)strlen(whole) - 2; length >= 0; length -= 7)
        expect_bad(test_text("%.*s", length, whole), FC_CONVENTION_UNSTATED, "bad.txt");
    const char *title = "# fieldcheck SCF coefficients, version";
    expect_bad(test_text("%s 3\n", title), FC_CONVENTION_UNSTATED, ":1: the file is version 3");
    expect_bad(test_text("%s 2, nmax 0, lmax 0, scale 1, center 0 0 0\n0 0 0 1 0\n", title),
               FC_CONVENTION_UNSTATED, "no valid basis");
    expect_bad(test_text("%s 2, basis bessel\n", title), FC_CONVENTION_UNSTATED, "bessel");
    expect_bad(test_text("%s 1, nmax 0, lmax 0, scale x\n0 0 0 1 0\n", title),
               FC_CONVENTION_UNSTATED, "no valid scale");
}

Test(coefficient_files, another_basis_is_refused)
{
    fc_coefficients read;
    assert_ok(fc_coefficients_read(written(FC_CONVENTION_GALA), FC_CONVENTION_GALA, &read, &err));
    fc_scf_params other[] = {PARAMS, PARAMS, PARAMS, PARAMS};
    other[0].lmax = 3;
    other[1].scale = 0.3;
    other[2].center[2] = 1;
    other[3].basis = FC_BASIS_CLUTTON_BROCK;
    static const char *const NAMES[] = {"lmax", "scale", "center", "basis hernquist"};
    for (int i = 0; i < 4; i++)
        expect_refusal(fc_coefficients_match(&read, &other[i], &err), FC_ERR_INPUT, NAMES[i]);
    fc_coefficients_free(&read);
}

Test(coefficient_files, only_our_form_holds_clutton_brocks_basis)
{
    fc_scf_params params = PARAMS;
    params.basis = FC_BASIS_CLUTTON_BROCK;
    const char *path = test_scratch_file("cored.txt", "old");
    for (fc_convention theirs = FC_CONVENTION_GALPY; theirs <= FC_CONVENTION_GALA; theirs++)
        expect_refusal(fc_coefficients_write(path, theirs, &params, random_values(), &err),
                       FC_ERR_INPUT, "only the basis hernquist");
    cr_expect_str_eq(test_read_file(path), "old");

    fc_coefficients read;
    assert_ok(
        fc_coefficients_write(path, FC_CONVENTION_FIELDCHECK, &params, random_values(), &err));
    assert_ok(fc_coefficients_read(path, FC_CONVENTION_UNSTATED, &read, &err));
    assert_ok(fc_coefficients_match(&read, &params, &err));
    expect_refusal(fc_coefficients_match(&read, &PARAMS, &err), FC_ERR_INPUT,
                   "basis clutton-brock");
    fc_coefficients_free(&read);
}

Test(coefficient_files, a_file_that_names_no_basis_of_ours_has_hernquists)
{
    static const char *const TITLES[] = {
        "fieldcheck SCF coefficients, version 1, nmax 0, lmax 0, scale 1, center 0 0 0",
        "Snlm, basis of Hernquist and Ostriker"};
    for (int i = 0; i < 2; i++) {
        const char *text = test_text("# %s\n0 0 0 1 0\n# end of the coefficients\n", TITLES[i]);
        fc_coefficients read;
        assert_ok(fc_coefficients_read(test_scratch_file("plain.txt", text), FC_CONVENTION_UNSTATED,
                                       &read, &err));
        cr_expect(read.basis == FC_BASIS_HERNQUIST);
        fc_coefficients_free(&read);
    }
}

Test(coefficient_files, a_number_that_is_not_finite_leaves_the_old_file)
{
    const char *path = test_scratch_file("old.txt", "old");
    double *values = random_values();
    values[6] = NAN;
    expect_refusal(fc_coefficients_write(path, FC_CONVENTION_GALA, &PARAMS, values, &err),
                   FC_ERR_INPUT, "coefficient 6");
    cr_expect_str_eq(test_read_file(path), "old");
}
