#include "core/nested.h"
#include "tests/support/expect.h"
#include "tests/support/nested.h"

static const char *const KEYS[] = {"shape", "origin", NULL};

Test(nested, keys_are_known_and_given_once)
{
    const fc_param good = test_nested("wall", "{origin: [1, 2, 3], shape: plane}");
    assert_ok(fc_nested_check_keys(&good, KEYS, &err));
    cr_expect(fc_nested_find(&good, "shape") == &good.items[1] && !fc_nested_find(&good, "axis"));

    static const char *const CASES[][2] = {{"{orign: 1}", "unknown key 'orign'"},
                                           {"[a, b]", "expected a map"},
                                           {"plane", "expected a map"},
                                           {"3", "expected a map"}};
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++) {
        const fc_param bad = test_nested("wall", CASES[n][0]);
        expect_refusal(fc_nested_check_keys(&bad, KEYS, &err), FC_ERR_INPUT, CASES[n][1]);
    }
    const fc_param twice = {.item_count = 2,
                            .items = (const fc_param[]){{.name = "shape"}, {.name = "shape"}}};
    expect_refusal(fc_nested_check_keys(&twice, KEYS, &err), FC_ERR_INPUT, "shape is given twice");
}

Test(nested, numbers_come_packed_or_as_items)
{
    const fc_param items[] = {{.name = "packed", .count = 3, .number = {1, 2, 3}},
                              test_nested("long", "[1, 2, 3, 4, 5]"),
                              {.name = "infinite", .count = 1, .number = {INFINITY}},
                              test_nested("mixed", "[1, two]"),
                              test_nested("map", "{x: 1, y: 2}"),
                              test_nested("word", "one"),
                              test_nested("zero", "0")};
    const fc_param map = {.item_count = sizeof items / sizeof *items, .items = items};
    double x[5];
    assert_ok(fc_nested_numbers(&map, "packed", 3, x, &err));
    cr_expect(x[0] == 1 && x[2] == 3);
    assert_ok(fc_nested_numbers(&map, "long", 5, x, &err));
    cr_expect(x[3] == 4 && x[4] == 5);
    expect_refusal(fc_nested_numbers(&map, "long", 3, x, &err), FC_ERR_INPUT, "3 numbers, not 5");
    expect_refusal(fc_nested_numbers(&map, "infinite", 1, x, &err), FC_ERR_INPUT, "not a finite");
    expect_refusal(fc_nested_numbers(&map, "mixed", 2, x, &err), FC_ERR_INPUT, "not a finite");
    expect_refusal(fc_nested_numbers(&map, "map", 2, x, &err), FC_ERR_INPUT, "map is a map");
    expect_refusal(fc_nested_numbers(&map, "word", 1, x, &err), FC_ERR_INPUT, "word is 'one'");
    expect_refusal(fc_nested_numbers(&map, "absent", 1, x, &err), FC_ERR_INPUT,
                   "absent is missing");
    expect_refusal(fc_nested_positive(&map, "zero", x, &err), FC_ERR_INPUT, "0 is not positive");
}

Test(nested, lists_and_choices)
{
    const fc_param map =
        test_nested("field", "{walls: [{a: 1}], none: [], map: {a: 1}, x: origin}");
    const fc_param *list = NULL;
    assert_ok(fc_nested_list(&map, "walls", &list, &err));
    cr_expect(fc_nested_length(list) == 1);
    assert_ok(fc_nested_list(&map, "none", &list, &err));
    cr_expect(fc_nested_length(list) == 0);
    expect_refusal(fc_nested_list(&map, "map", &list, &err), FC_ERR_INPUT, "map is not a list");
    expect_refusal(fc_nested_list(&map, "x", &list, &err), FC_ERR_INPUT, "x is not a list");
    int choice = 0;
    assert_ok(fc_nested_choice(&map, "x", KEYS, &choice, &err));
    cr_expect(choice == 1);
    expect_refusal(fc_nested_choice(&map, "map", KEYS, &choice, &err), FC_ERR_INPUT,
                   "map takes one of: shape, origin");
}

Test(nested, types_are_found_by_name)
{
    fc_setup setup = {.type_count = 2, .type_names = (const char *const[]){"Na", "Cl"}};
    int type = 0;
    assert_ok(fc_setup_type(&setup, "Cl", &type, &err));
    cr_expect(type == 1);
    expect_refusal(fc_setup_type(&setup, "CL", &type, &err), FC_ERR_INPUT, "unknown type 'CL'");
    setup.type_count = 0;
    expect_refusal(fc_setup_type(&setup, "Cl", &type, &err), FC_ERR_INPUT, "have no types");
}
