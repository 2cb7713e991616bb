#include "tangles.h"

#include <math.h>

enum { MOST_VERTICES = 9 };

typedef struct recipe {
    tangle_kind kind;
    int side;
    double angle, noise;
    spf_point model[MOST_VERTICES];
} recipe;

static spf_point next_point(rng *random, const recipe *how, int vertex) {
    double x = rng_int(random, 0, how->side), y = rng_int(random, 0, how->side), middle = how->side / 2.0;
    switch (how->kind) {
    case TANGLE_GRID:
        return (spf_point){x, y};
    case TANGLE_TURNED_GRID:
        x = 0.7 * (x - middle);
        y = 0.7 * (y - middle);
        return (spf_point){middle + x * cos(how->angle) - y * sin(how->angle),
                           middle + x * sin(how->angle) + y * cos(how->angle)};
    case TANGLE_NEARLY_EQUAL:
        x = how->model[vertex].x + how->noise * rng_real(random, -1, 1);
        return (spf_point){x, how->model[vertex].y + how->noise * rng_real(random, -1, 1)};
    case TANGLE_LAST_PLACES:
        x = 1 + rng_int(random, -20, 20) * 0x1p-52;
        return (spf_point){x, 1 + rng_int(random, -20, 20) * 0x1p-52};
    default:
        x = rng_real(random, 0, how->side);
        return (spf_point){x, rng_real(random, 0, how->side)};
    }
}

scene tangles(rng *random, tangle_kind kind, int side, int count) {
    recipe how = {kind, side, rng_real(random, 0, 6)};
    how.noise = rng_int(random, 0, 1) ? 1e-15 : pow(10, rng_real(random, -15, -9));
    for (int i = 0; i < MOST_VERTICES; i++) {
        how.model[i].x = rng_real(random, 0.1, side - 0.1);
        how.model[i].y = rng_real(random, 0.1, side - 0.1);
    }
    scene made = {.width = side, .height = side};
    for (int shape = 0; shape < count; shape++) {
        for (int polygons = 1 + !rng_int(random, 0, 2); polygons--;) {
            for (int rings = 1 + !rng_int(random, 0, 2); rings--;) {
                for (int i = 0, vertices = rng_int(random, 2, MOST_VERTICES); i < vertices; i++) {
                    spf_point point = next_point(random, &how, i);
                    scene_add_point(&made, point.x, point.y);
                }
                scene_end_ring(&made);
            }
            scene_end_polygon(&made);
        }
        scene_end_shape(&made, (spf_rule)rng_int(random, SPF_EVENODD, SPF_NONZERO), (spf_color){0});
    }
    scene_finish(&made);
    return made;
}
