/* The engine away from Coulomb: two types in two dimensions, with Gaussian pair potentials. */
#include "core/vec3.h"
#include "reference/mesh/mesh.h"
#include "tests/support/expect.h"
#include "tests/support/systems.h"

enum { COUNT = 40, TYPES = 2, IMAGES = 3 };

static const double AMPLITUDE[TYPES][TYPES] = {{1.0, -2.5}, {-2.5, 4.0}};
static const double SIGMA[TYPES][TYPES] = {{1.0, 1.25}, {1.25, 1.5}};

/* Sheared, and with a third vector that must play no part. */
static const fc_box BOX = {{-1, 2, 0}, {{10, 1, 0}, {3, 9, 0}, {0, 0, 1}}, {1, 1, 0}};
static const double AREA = 87;

typedef struct particles {
    double positions[COUNT][3];
    int32_t types[COUNT];
    double forces[COUNT][3], energies[COUNT];
} particles;

/* The transform of A exp(-r^2 / (2 sigma^2)), with the window divided out twice. */
static void gaussian_multiplier(const void *context, const int index[3], double *matrix)
{
    const fc_mesh *mesh = context;
    double k[3] = {0}, window = 1;
    for (int a = 0; a < 2; a++) {
        const double n = fc_centred_index(index[a], mesh->shape.size[a]);
        fc_add_scaled(k, 2 * M_PI * n, mesh->lattice.dual[a], k);
        window *= fc_window_transform(&mesh->window, n / mesh->shape.size[a]).u;
    }
    for (int c = 0; c < TYPES; c++)
        for (int d = 0; d < TYPES; d++) {
            const double variance = SIGMA[c][d] * SIGMA[c][d];
            matrix[c * TYPES + d] = AMPLITUDE[c][d] * 2 * M_PI * variance *
                                    exp(-variance * fc_dot(k, k) / 2) / (AREA * window * window);
        }
}

static particles scatter(void)
{
    particles p = {0};
    uint64_t state = 1;
    for (int i = 0; i < COUNT; i++) {
        for (int x = 0; x < 3; x++)
            p.positions[i][x] = 10 * test_random(&state);
        p.types[i] = i % 3 == 0;
    }
    return p;
}

/* Each particle's own term included, as on the mesh. Images left out are 10 sigma away. */
static void sum_directly(particles *p)
{
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < COUNT; j++)
            for (int a = -IMAGES; a <= IMAGES; a++)
                for (int b = -IMAGES; b <= IMAGES; b++) {
                    double d[3];
                    fc_combine((const double[3]){a, b, 0}, BOX.cell, d);
                    for (int x = 0; x < 2; x++)
                        d[x] += p->positions[i][x] - p->positions[j][x];
                    const double variance = pow(SIGMA[p->types[i]][p->types[j]], 2);
                    const double u =
                        AMPLITUDE[p->types[i]][p->types[j]] * exp(-fc_dot(d, d) / (2 * variance));
                    p->energies[i] += u / 2;
                    fc_add_scaled(p->forces[i], u / variance, d, p->forces[i]);
                }
}

/* Returns the sum of the energies of the modes. */
static double sum_on_mesh(particles *p, fc_diff diff)
{
    const fc_mesh_shape shape = {2, {96, 81, 1}, .order = 7, .channels = TYPES, .diff = diff};
    const fc_input in = {
        sizeof in, COUNT, p->positions, .types = p->types, .position_stride = 3, .type_stride = 1};
    fc_mesh *mesh = NULL;
    assert_ok(fc_mesh_create(&shape, COUNT, &mesh, &err));
    fc_mesh_configure(mesh, &BOX, gaussian_multiplier, mesh);
    fc_mesh_bin(mesh, &in);
    fc_mesh_spread(mesh);
    fc_mesh_convolve(mesh, true, true);
    fc_mesh_gather(mesh, p->forces, p->energies);
    double energy = 0;
    for (int a = 0; a < shape.size[0]; a++)
        for (int b = 0; b < shape.size[1]; b++)
            energy += fc_mesh_mode_energy(mesh, (const int[3]){a, b, 0});
    fc_mesh_destroy(mesh);
    return energy;
}

Test(mesh, two_channels_in_two_dimensions_match_a_direct_sum)
{
    /* The waves that matter have k sigma < 4, or under 0.08 cycles per node. Their aliases are
     * (0.08 / 0.92)^7 = 4e-8 of them, and ad's derivative makes that 12 times as much. */
    const double limit[] = {[FC_DIFF_IK] = 4e-8, [FC_DIFF_AD] = 5e-7};
    particles exact = scatter();
    sum_directly(&exact);
    for (fc_diff diff = FC_DIFF_IK; diff <= FC_DIFF_AD; diff++) {
        particles meshed = scatter();
        const double total = sum_on_mesh(&meshed, diff);
        double exact_total = 0;
        for (int i = 0; i < COUNT; i++) {
            for (int x = 0; x < 3; x++)
                expect_near(meshed.forces[i][x], exact.forces[i][x], limit[diff], "force");
            expect_near(meshed.energies[i], exact.energies[i], limit[FC_DIFF_IK], "energy");
            exact_total += exact.energies[i];
        }
        expect_near(total, exact_total, COUNT * limit[FC_DIFF_IK], "energy of the modes");
    }
}
