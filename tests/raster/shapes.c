#include "shapes.h"

#include "support/reference.h"

#include <math.h>

enum { WINDOW_SIDE = 48, STRIP_LENGTH = 25000 };

typedef struct maker {
    scene *made;
    rng *random;
    shape_space space;
} maker;

static bool chance(rng *random, int one_in) {
    return rng_int(random, 1, one_in) == 1;
}

shape_space random_space(rng *random, double width, double height) {
    /* Coarse grids put vertices and crossings on pixel sides and centres. Jitter of 2^-20 makes near
     * misses, and 2^-21 makes ties in the rounding. The last grids are as good as none. */
    static const double grids[][2] = {{1, 0},         {0.5, 0},       {0.5, 0},       {0.25, 0},
                                      {0.5, 0x1p-20}, {0.5, 0x1p-21}, {0.5, 0x1p-12}, {0x1p-12, 0},
                                      {0x1p-24, 0},   {0x1p-24, 0}};
    const double *grid = grids[rng_int(random, 0, sizeof grids / sizeof *grids - 1)];
    shape_space space = {.step = grid[0], .jitter = grid[1]};
    /* A large shape needs a grid in proportion for its edges to coincide. */
    if (space.step >= 0.25 && chance(random, 2))
        space.step *= exp2(fmax(0, floor(log2(fmin(width, height) / 4))));
    double x = rng_real(random, -20, 20) - width / 2, y = rng_real(random, -20, 20) - height / 2;
    space.box = (spf_box){x, y, x + width, y + height};
    return space;
}

static double on_grid(const maker *with, double low, double high, double along) {
    double value = round((low + (high - low) * along) / with->space.step) * with->space.step;
    return value + rng_int(with->random, -2, 2) * with->space.jitter;
}

/* `u` and `v` run from 0 to 1 across the box. */
static void add_at(const maker *with, double u, double v) {
    spf_box box = with->space.box;
    double x = on_grid(with, box.min_x, box.max_x, u);
    scene_add_point(with->made, x, on_grid(with, box.min_y, box.max_y, v));
}

static double unit(const maker *with) {
    return rng_real(with->random, 0, 1);
}

static void add_tangle(const maker *with, int count) {
    for (int i = 0; i < count; i++) {
        double u = unit(with);
        add_at(with, u, unit(with));
    }
}

/* Goes round a centre once, or now and then twice, which turns one way throughout but is not simple. */
static void add_round(const maker *with, int count, double least_radius) {
    double turns = (chance(with->random, 2) ? 1 : -1) * (chance(with->random, 8) ? 2 : 1), start = unit(with);
    for (int i = 0; i < count; i++) {
        double angle = 2 * M_PI * (start + turns * (i + 0.8 * unit(with)) / count);
        double radius = rng_real(with->random, least_radius, 1) / 2;
        add_at(with, 0.5 + radius * cos(angle), 0.5 + radius * sin(angle));
    }
}

static void add_rectilinear(const maker *with, int steps) {
    double u = unit(with), v = unit(with), first_v = v;
    for (int i = 0; i < steps; i++) {
        add_at(with, u, v);
        u = unit(with);
        add_at(with, u, v);
        v = i == steps - 2 && chance(with->random, 4) ? first_v : unit(with);
    }
}

static void add_rectangle(const maker *with) {
    double left = unit(with), top = unit(with), right = unit(with), bottom = unit(with);
    add_at(with, left, top);
    add_at(with, right, top);
    add_at(with, right, bottom);
    add_at(with, left, bottom);
}

static void add_walk(const maker *with, int count) {
    double u = unit(with), v = unit(with), stride = 1.5 / sqrt(count);
    for (int i = 0; i < count; i++) {
        u = fabs(remainder(u + stride * (unit(with) - 0.5), 2));
        v = fabs(remainder(v + stride * (unit(with) - 0.5), 2));
        add_at(with, u, v);
    }
}

static void repeat_point(const maker *with, size_t index) {
    spf_point point = with->made->points[index];
    scene_add_point(with->made, point.x, point.y);
}

/* A ring that keeps returning to its own points, and then copies of it. */
static void add_degenerate(const maker *with) {
    size_t first = with->made->point_count;
    int count = rng_int(with->random, 0, 14);
    for (int i = 0; i < count; i++) {
        if (i > 0 && chance(with->random, 2))
            repeat_point(with, first + rng_int(with->random, 0, i - 1));
        else
            add_tangle(with, 1);
    }
    for (int copies = rng_int(with->random, 0, 3); copies > 0; copies--) {
        scene_end_ring(with->made);
        bool reversed = chance(with->random, 2);
        int kept = count - (count > 0 && chance(with->random, 3));
        for (int i = 0; i < kept; i++)
            repeat_point(with, first + (reversed ? count - 1 - i : i));
    }
}

static void add_ring(const maker *with, shape_kind kind) {
    rng *random = with->random;
    switch (kind) {
    case KIND_TRIANGLE:
        add_tangle(with, 3);
        break;
    case KIND_CONVEX:
    case KIND_STAR_SHAPED:
        add_round(with, rng_int(random, 4, chance(random, 3) ? 90 : 10), kind == KIND_CONVEX ? 1 : 0.1);
        break;
    case KIND_RECTILINEAR:
        if (chance(random, 2))
            add_rectangle(with);
        else
            add_rectilinear(with, rng_int(random, 2, 8));
        break;
    case KIND_LARGE_TANGLE:
        add_tangle(with, rng_int(random, 13, 80));
        break;
    case KIND_DEGENERATE:
        add_degenerate(with);
        break;
    case KIND_WALK:
        add_walk(with, rng_int(random, 60, 600));
        break;
    default:
        add_tangle(with, rng_int(random, 4, 12));
    }
    /* As files close their rings. */
    size_t start = with->made->ring_count ? with->made->ring_ends[with->made->ring_count - 1] : 0;
    if (start < with->made->point_count && chance(random, 4))
        repeat_point(with, start);
    scene_end_ring(with->made);
}

/* Rings in parts of the box, so that they may overlap, nest, touch or lie apart. */
static void add_rings(const maker *with, int count) {
    static const shape_kind kinds[] = {KIND_TRIANGLE,    KIND_CONVEX,      KIND_STAR_SHAPED,
                                       KIND_RECTILINEAR, KIND_RECTILINEAR, KIND_SMALL_TANGLE,
                                       KIND_DEGENERATE};
    spf_box box = with->space.box;
    for (int i = 0; i < count; i++) {
        maker part = *with;
        double share = chance(with->random, 2) ? 1 : rng_real(with->random, 0.1, 0.6);
        double width = box.max_x - box.min_x, height = box.max_y - box.min_y;
        double x = box.min_x + width * (1 - share) * unit(with),
               y = box.min_y + height * (1 - share) * unit(with);
        part.space.box = (spf_box){x, y, x + width * share, y + height * share};
        add_ring(&part, kinds[rng_int(with->random, 0, sizeof kinds / sizeof *kinds - 1)]);
    }
}

void add_shape(scene *made, rng *random, shape_kind kind, shape_space space) {
    maker with = {made, random, space};
    if (kind == KIND_POLYGONS) {
        for (int polygons = rng_int(random, 2, 4); polygons > 0; polygons--) {
            add_rings(&with, rng_int(random, 1, 2));
            scene_end_polygon(made);
        }
    } else if (kind == KIND_RINGS) {
        add_rings(&with, rng_int(random, 2, chance(random, 8) ? 20 : 4));
    } else {
        add_ring(&with, kind);
    }
    uint64_t bits = rng_next(random);
    spf_color color = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                       chance(random, 2) ? 255 : (uint8_t)(bits >> 24)};
    scene_end_shape(made, bits >> 32 & 1 ? SPF_NONZERO : SPF_EVENODD, color);
}

/* Each power of two is as likely as the next. */
static double random_size(rng *random, double most) {
    return exp2(rng_real(random, -1, log2(most)));
}

static shape_kind random_kind(rng *random) {
    return (shape_kind)rng_int(random, 0, KIND_COUNT - 1);
}

scene random_shape(rng *random, double most) {
    double width = random_size(random, most), height = chance(random, 4) ? random_size(random, most) : width;
    scene made = {0};
    shape_space space = random_space(random, width, height);
    add_shape(&made, random, random_kind(random), space);
    scene_finish(&made);
    return made;
}

scene random_batch(rng *random, int count, int width, int height) {
    scene made = {.width = width, .height = height};
    /* One grid for all, so that different shapes' edges coincide too. */
    shape_space space = random_space(random, 8, 8);
    for (int i = 0; i < count; i++) {
        double share = chance(random, 3) ? rng_real(random, 0.5, 1.5) : exp2(rng_real(random, -5, -1));
        double x = rng_real(random, 0, width), y = rng_real(random, 0, height);
        double reach_x = width * share / 2, reach_y = height * share / 2;
        space.box = (spf_box){x - reach_x, y - reach_y, x + reach_x, y + reach_y};
        add_shape(&made, random, random_kind(random), space);
    }
    scene_finish(&made);
    return made;
}

static int32_t start_near(rng *random, double focus, int32_t length) {
    double start = floor(focus) - rng_int(random, 0, length - 1);
    return (int32_t)fmin(fmax(start, -SPF_MAX_SIDE), SPF_MAX_SIDE - length);
}

spf_window random_window(rng *random, const spf_shape *shape) {
    if (shape->point_count == 0)
        return (spf_window){0, 0, 4, 4};
    spf_window whole = window_round(
        shape, 2, (spf_window){-SPF_MAX_SIDE / 2, -SPF_MAX_SIDE / 2, SPF_MAX_SIDE, SPF_MAX_SIDE});
    if (whole.width <= WINDOW_SIDE && whole.height <= WINDOW_SIDE && !chance(random, 4))
        return whole;

    size_t index = rng_next(random) % shape->point_count;
    spf_point from = shape->points[index], to = shape->points[(index + 1) % shape->point_count];
    /* Ties gather at a vertex, and at simple fractions of an edge. */
    double along = chance(random, 2) ? rng_int(random, 0, 3) / 4.0 : rng_real(random, 0, 1);
    spf_window window = {.width = rng_int(random, 1, WINDOW_SIDE)};
    window.height = rng_int(random, 1, WINDOW_SIDE);
    window.x = start_near(random, from.x + (to.x - from.x) * along, window.width);
    window.y = start_near(random, from.y + (to.y - from.y) * along, window.height);
    if (shape->point_count > 20 || !chance(random, 4))
        return window;
    if (whole.width > 0 && whole.width <= STRIP_LENGTH && chance(random, 2))
        return (spf_window){whole.x, window.y, whole.width, 1 + window.height % 3};
    if (whole.height > 0 && whole.height <= STRIP_LENGTH)
        return (spf_window){window.x, whole.y, 1 + window.width % 3, whole.height};
    return window;
}
