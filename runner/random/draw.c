#include "runner/random/draw.h"

#include "core/random.h"

/* Each seed has a stretch of the sequence to itself. */
enum { SEED_SHIFT = 24, METHOD_ROLLS = 4096 };

/* The rarest kind of case is one in ten, so a plugin that takes only that one still gets it. */
enum { MOST_DRAWS = 100 };

double fc_roll_rounded(fc_dice *dice, double low, double high)
{
    return rint(1000 * fc_roll(dice, low, high)) / 1000;
}

static int compare_odds(const void *left, const void *right)
{
    const fc_algorithm *a = *(const fc_algorithm *const *)left,
                       *b = *(const fc_algorithm *const *)right;
    return a->odds != b->odds ? 1 - 2 * (a->odds > b->odds)
                              : strcmp(fc_algorithm_twin(a)->name, fc_algorithm_twin(b)->name);
}

const fc_algorithm *fc_draw_algorithm(const fc_registry *registry, uint64_t seed, uint64_t attempt)
{
    const fc_algorithm *by_odds[FC_MOST_ALGORITHMS];
    size_t count = 0, a = 0;
    double total = 0;
    for (; registry->algorithms[count]; count++)
        total += (by_odds[count] = registry->algorithms[count])->odds;
    qsort((void *)by_odds, count, sizeof *by_odds, compare_odds);
    double roll = total * fc_random_at((seed << SEED_SHIFT) + attempt % METHOD_ROLLS);
    while (a + 1 < count && (roll -= by_odds[a]->odds) >= 0)
        a++;
    return count > 0 ? by_odds[a] : NULL;
}

static fc_dice dice_of(uint64_t seed)
{
    return (fc_dice){(seed << SEED_SHIFT) + METHOD_ROLLS};
}

static fc_status draw_once(const fc_method *plugin, const fc_algorithm *algorithm, uint64_t seed,
                           fc_dice dice, fc_drawn *drawn, fc_error *err)
{
    *drawn =
        (fc_drawn){dice, fc_settings_new(algorithm), .exclusions = json_array(), .plugin = plugin};
    drawn->body = json_pack("{s:o, s:O, s:s, s:b}", "name",
                            json_sprintf("random-%llu", (unsigned long long)seed), "method",
                            drawn->method.values, "properties", "all", "adversarial", true);
    return (algorithm->own ? fc_draw_for_own : algorithm->draw)(drawn, err);
}

fc_status fc_draw_case(const fc_algorithm *algorithm, uint64_t seed, fc_drawn *drawn, fc_error *err)
{
    return draw_once(NULL, algorithm, seed, dice_of(seed), drawn, err);
}

fc_status fc_draw_case_for(const fc_method *plugin, const fc_algorithm *algorithm, uint64_t seed,
                           fc_drawn *drawn, fc_error *err)
{
    fc_dice dice = dice_of(seed);
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        fc_status status = draw_once(plugin, algorithm, seed, dice, drawn, err);
        if (!status)
            status = fc_fit_drawn_system(drawn, err);
        if (status != FC_ERR_UNSUPPORTED)
            return status;
        dice = drawn->dice;
        fc_drawn_free(drawn);
    }
    return fc_draw_case(algorithm, seed, drawn, err);
}

void fc_drawn_free(fc_drawn *drawn)
{
    fc_settings_free(&drawn->method);
    json_decref(drawn->body);
    json_decref(drawn->exclusions);
    fc_system_free(&drawn->system);
}
