/* Snapping everything is what makes the overlay certain to end, but inputs hardly ever get that far. */
#include "helpers.h"
#include "overlay/resolve.h"
#include "overlay/snap.h"
#include "overlay/sweep.h"

#include <float.h>

static spf_context *context;
static spf_job job;

static spf_status count_crossing(void *user, const spf_event *event) {
    *(int *)user += event->kind == SPF_CROSSING;
    return SPF_OK;
}

static spf_graph snapped(const scene *made, spf_snap_scope scope) {
    spf_context_begin(context);
    spf_graph graph = spf_graph_begin(context);
    assert_ok(spf_graph_add_shapes(&graph, made->shapes, made->count, 0, NULL));
    assert_ok(spf_snap(&job, &context->arena, &graph, scope));
    return graph;
}

/* Every other scene is blown up to the size of a few cells, where snapping has the most to do. */
static scene awkward_scene(rng *random, int round) {
    scene made = tangles(random, (tangle_kind)(round % TANGLE_KINDS), 8, 3);
    for (size_t i = 0; round % 2 && i < made.point_count; i++)
        made.points[i] = (spf_point){1 + made.points[i].x * 0x3p-51, -1 - made.points[i].y * 0x3p-51};
    return made;
}

TEST(centres_leave_no_crossing) {
    const double scales[] = {1, 1, 1, 1, 1, 1, 0x1p-1066, 0x1p1000, DBL_MAX / 8};
    rng random = {1};
    for (int round = rounds(400); round--;) {
        scene made = awkward_scene(&random, round);
        double scale = scales[rng_int(&random, 0, COUNT_OF(scales) - 1)];
        for (size_t i = 0; i < made.point_count; i++)
            made.points[i] = (spf_point){made.points[i].x * scale, made.points[i].y * scale};
        spf_graph graph = snapped(&made, SPF_SNAP_EVERYTHING);
        int crossings = 0;
        assert_ok(spf_sweep(&job, &context->arena, &graph, count_crossing, &crossings));
        assert_int_equal(crossings, 0);
        scene_free(&made);
    }
}

static double signed_area(const spf_graph *graph) {
    double area = 0;
    for (size_t i = 0; i < graph->edges.count; i++) {
        spf_edge edge = graph->edges.items[i];
        spf_point left = graph->points.items[edge.left], right = graph->points.items[edge.right];
        area -= edge.sign * (right.x - left.x) * (left.y + right.y) / 2;
    }
    return area;
}

TEST(snapping_keeps_the_area) {
    rng random = {2};
    for (int round = rounds(200); round--;) {
        scene made = tangles(&random, (tangle_kind)(round % TANGLE_KINDS), 8, 3);
        spf_graph graph = spf_graph_begin(context);
        assert_ok(spf_graph_add_shapes(&graph, made.shapes, made.count, 0, NULL));
        double area = signed_area(&graph);
        graph = snapped(&made, (spf_snap_scope)(round % 2));
        assert_near(signed_area(&graph), area, 1e-9);
        scene_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centres_leave_no_crossing),
        cmocka_unit_test(snapping_keeps_the_area),
    };
    context = new_context(SPF_ISA_BEST, 1);
    job = spf_job_for(context, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    spf_context_destroy(context);
    return failures;
}
