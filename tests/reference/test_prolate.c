/* The prolate function and window against cases/data/splittings. */
#include "reference/mesh/window.h"
#include "reference/prolate.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/paths.h"

enum { MOST_COLUMNS = 6 };

/* The text after the header. */
static char *table_rows(const char *name)
{
    return strchr(test_read_file(test_root_path(test_text("cases/data/splittings/%s", name))),
                  '\n');
}

static bool next_row(char **text, double row[MOST_COLUMNS])
{
    if (!(*text)[1])
        return false;
    for (int column = 0; column == 0 || **text == ','; column++)
        row[column] = strtod(*text + 1, text);
    *text = strchr(*text, '\n');
    return true;
}

/* The tables are exact, and psi is at most 1. The slope is about c times as large. */
static const double ROUNDING = 2e-15;

Test(prolate, the_function_matches_its_power_series)
{
    int rows = 0;
    double row[MOST_COLUMNS] = {0};
    for (char *text = table_rows("prolate_values.csv"); next_row(&text, row); rows++) {
        const fc_prolate prolate = fc_prolate_of(row[0]);
        const double x = row[1];
        const fc_even_value psi = fc_even_at(&prolate.psi, x * x);
        const char *what = test_text("c %g, x %g", row[0], x);
        expect_near(psi.value, row[2], ROUNDING, what);
        expect_near(x * psi.slope_over_x, row[3], row[0] * ROUNDING, what);
        expect_near(x * fc_even_at(&prolate.mean, x * x).value, row[4], ROUNDING, what);
    }
    for (char *text = table_rows("prolate_eigenvalues.csv"); next_row(&text, row); rows++) {
        expect_near(fc_prolate_of(row[0]).chi, row[1], row[0] * ROUNDING, "chi");
        expect_near(fc_prolate_of(row[0]).lambda, row[2], ROUNDING, "lambda");
    }
    cr_expect(rows == 8 * 21 + 8, "%d rows", rows);
}

/* The tables end at c = 22. */
Test(prolate, it_is_its_own_transform_at_every_bandwidth)
{
    enum { PANELS = 8 };
    for (int c = 1; c <= FC_MAX_BANDWIDTH; c += 3) {
        const fc_prolate prolate = fc_prolate_of(c);
        for (int tenths = 0; tenths <= 10; tenths++) {
            const double x = tenths / 10.0;
            double integral = 0;
            for (int panel = 0; panel < PANELS; panel++) {
                fc_node nodes[FC_PANEL_NODES];
                fc_panel_nodes((double)panel / PANELS, (panel + 1.0) / PANELS, nodes);
                for (const fc_node *n = nodes; n < nodes + FC_PANEL_NODES; n++)
                    integral += 2 * n->weight * fc_even_at(&prolate.psi, n->at * n->at).value *
                                cos(c * x * n->at);
            }
            expect_near(integral, prolate.lambda * fc_even_at(&prolate.psi, x * x).value,
                        2 * ROUNDING, test_text("c %d, x %g", c, x));
        }
    }
}

Test(prolate, the_window_has_the_stored_coefficients)
{
    int rows = 0;
    double row[MOST_COLUMNS] = {0};
    for (char *text = table_rows("prolate_windows.csv"); next_row(&text, row); rows++) {
        const fc_pieces pieces =
            fc_prolate_pieces(&(fc_mesh_shape){.order = (int)row[0], .window_bandwidth = row[1]});
        expect_near(pieces.coefficient[(int)row[3]][(int)row[2]], row[4], 1e-11, /* the table's */
                    test_text("order %g, node %g, power %g", row[0], row[2], row[3]));
    }
    cr_expect(rows == 16 + 25 + 36 + 49 + 64, "%d rows", rows);
}
