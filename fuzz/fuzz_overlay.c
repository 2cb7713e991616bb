/* Bytes become a few shapes on a small lattice, which is stretched and nudged in the last place. Every
 * result must be valid, and the operations, the relations and the inside tests must agree. */
#include "tests/overlay/validity.h"

#include <spanfill/spanfill.h>

#include <stdio.h>

enum { SHAPES = 3, MOST_POINTS = 10 };

typedef struct drawn {
    spf_point points[MOST_POINTS];
    size_t ring_ends[2], polygon_ends[2];
} drawn;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", what);
    abort();
}

static void require_valid(const spf_shape *shape) {
    const char *fault = validity_fault(shape);
    require(!fault, fault);
}

/* The low four bits choose a line of the lattice, and the rest a few doubles to either side of it. */
static double coordinate(uint8_t byte, double scale) {
    double value = (byte & 15) * scale;
    for (int nudge = byte >> 5; nudge--;)
        value = nextafter(value, byte & 16 ? DBL_MAX : -DBL_MAX);
    return value;
}

static spf_shape draw(drawn *it, const uint8_t *data, size_t size, double scale) {
    size_t count = (size - 1) / 2 < MOST_POINTS ? (size - 1) / 2 : MOST_POINTS, cut = data[0] >> 2;
    for (size_t i = 0; i < count; i++)
        it->points[i] = (spf_point){coordinate(data[1 + 2 * i], scale), coordinate(data[2 + 2 * i], scale)};
    it->ring_ends[0] = cut < count ? cut : count;
    it->ring_ends[1] = count;
    it->polygon_ends[0] = data[0] & 2 ? 1 : 2;
    it->polygon_ends[1] = 2;
    return (spf_shape){it->points, count, it->ring_ends, 2, it->polygon_ends, 2, (spf_rule)(data[0] & 1)};
}

static void check_operations(spf_context *context, const spf_shape *shapes, double tolerance) {
    double areas[SPF_XOR + 1];
    for (spf_operation operation = SPF_INTERSECTION; operation <= SPF_XOR; operation++) {
        spf_region *region;
        require(!spf_overlay(context, operation, shapes, 1, shapes + 1, SHAPES - 1, NULL, &region),
                "overlay failed");
        require_valid(&region->shape);
        areas[operation] = region->area;
        spf_region_destroy(region);
    }
    spf_relation relation = {0};
    spf_classification first = {0};
    spf_layers *layers = NULL;
    require(!spf_relate(context, shapes, 1, shapes + 1, SHAPES - 1, &relation) &&
                !spf_classify(context, shapes, &first) &&
                !spf_overlay_layers(context, shapes, SHAPES, NULL, &layers),
            "a call failed");
    double layered = 0;
    for (size_t i = 0; i < layers->face_count; i++) {
        require_valid(&layers->faces[i].shape);
        layered += layers->faces[i].area;
    }
    spf_layers_destroy(layers);
    require(relation.overlaps || areas[SPF_INTERSECTION] == 0, "area is shared without an overlap");
    require(!relation.within || areas[SPF_DIFFERENCE] == 0, "area is left of a shape within another");
    require(!(fabs(areas[SPF_INTERSECTION] + areas[SPF_XOR] - areas[SPF_UNION]) > tolerance ||
              fabs(areas[SPF_INTERSECTION] + areas[SPF_DIFFERENCE] - first.area) > tolerance ||
              fabs(layered - areas[SPF_UNION]) > tolerance),
            "the areas do not add up");
}

static void check_points(spf_context *context, const spf_shape *shapes) {
    spf_locator *locator;
    int64_t found[MOST_POINTS];
    require(!spf_locator_create(context, shapes, SHAPES, NULL, &locator) &&
                !spf_locate(context, locator, shapes->points, shapes->point_count, found),
            "locating failed");
    spf_locator_destroy(locator);
    for (size_t i = 0; i < shapes->point_count; i++) {
        int64_t last = -1;
        for (int shape = 0; shape < SHAPES; shape++) {
            spf_point_test test;
            require(!spf_test_point(context, &shapes[shape], shapes->points[i], &test),
                    "a point test failed");
            last = test.held ? shape : last;
        }
        require(found[i] == last, "the locator disagrees with the point test");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double scales[] = {1, 0.1, 1.0 / 3, 1e9 / 7, 1e-7, 0x1p-1074, 1e-160, DBL_MAX / 16};
    if (size <= SHAPES)
        return 0;
    double scale = scales[data[0] % (sizeof scales / sizeof *scales)];
    drawn storage[SHAPES];
    spf_shape shapes[SHAPES];
    size_t share = (size - 1) / SHAPES;
    for (size_t i = 0; i < SHAPES; i++)
        shapes[i] = draw(&storage[i], data + 1 + i * share, share, scale);

    spf_context *context;
    require(!spf_context_create(NULL, &context), "no context");
    check_operations(context, shapes, 1e-9 * scale * scale + DBL_MIN);
    check_points(context, shapes);
    spf_context_destroy(context);
    return 0;
}
