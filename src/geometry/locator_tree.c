/* Builds the tree that locator.h describes. */
#include "geometry/locator.h"

#include "base/context.h"
#include "geometry/shape.h"
#include "geometry/survey.h"

#include <string.h>

enum {
    LEAF_EDGES = 12,
    SAMPLES = 16,
    MAX_DEPTH = 64,
    /* An edge that spans a split goes to both sides. This bounds how often, on average... */
    COPIES_PER_EDGE = 8,
    /* ...beyond this many copies, which small inputs can well afford. */
    FREE_COPIES = 1 << 18,
    MAX_EDGES = 1 << 27,
    EDGES_PER_POLL = 1 << 12
};

/* A cell before it is split or stored. */
typedef struct contents {
    spf_box box;
    spf_share *shares;
    uint32_t *edges;
    uint32_t share_count, edge_count;
    int32_t background;
} contents;

typedef struct builder {
    spf_context *context;
    spf_arena *stack; /* For contents. */
    spf_segment *segments;
    size_t segment_count;
    SPF_LIST(spf_cell) cells;
    SPF_LIST(spf_leaf) leaves;
    SPF_LIST(spf_share) shares;
    SPF_LIST(uint32_t) edges;
} builder;

static spf_point corner_of(const contents *cell) {
    return (spf_point){cell->box.min_x, cell->box.min_y};
}

static double along(spf_point point, uint32_t axis) {
    return axis == SPF_SPLIT_X ? point.x : point.y;
}

/* Whether an edge that overlaps the box in x and in y has corners of the box on both sides. */
static bool passes_through(const spf_segment *edge, const spf_box *box) {
    bool rising = (edge->to.x > edge->from.x) == (edge->to.y > edge->from.y);
    spf_point first = {box->min_x, rising ? box->max_y : box->min_y};
    spf_point second = {box->max_x, rising ? box->min_y : box->max_y};
    return spf_orientation(edge->from, edge->to, first) * spf_orientation(edge->from, edge->to, second) < 0;
}

/* Ends a share whose edges have been added. Without edges it covers all of the cell or none of it. */
static void add_share(contents *cell, spf_share share, uint32_t first_edge) {
    share.edge_count = cell->edge_count - first_edge;
    if ((int32_t)share.shape <= cell->background)
        cell->edge_count = first_edge;
    else if (share.edge_count)
        cell->shares[cell->share_count++] = share;
    else if (spf_rule_selects(share.rule, share.winding))
        cell->background = (int32_t)share.shape;
}

static void divide(const builder *build, const contents *cell, spf_cell cut, contents *low, contents *high) {
    spf_point low_corner = corner_of(low), high_corner = corner_of(high);
    uint32_t across = cut.kind == SPF_SPLIT_X ? SPF_SPLIT_Y : SPF_SPLIT_X;
    double side = along(low_corner, across);
    const uint32_t *index = cell->edges;
    for (uint32_t i = 0; i < cell->share_count; i++) {
        spf_share high_share = cell->shares[i];
        uint32_t low_start = low->edge_count, high_start = high->edge_count;
        for (const uint32_t *end = index + cell->shares[i].edge_count; index != end; index++) {
            const spf_segment *edge = &build->segments[*index];
            double from = along(edge->from, cut.kind), to = along(edge->to, cut.kind);
            bool in_low = spf_lesser(from, to)<cut.split, in_high = spf_greater(from, to)> cut.split;
            if (in_low & in_high) {
                in_low = passes_through(edge, &low->box);
                in_high = passes_through(edge, &high->box);
            }
            if ((along(edge->from, across) > side) != (along(edge->to, across) > side))
                high_share.winding += spf_lies_left(edge->from, edge->to, high_corner) -
                                      spf_lies_left(edge->from, edge->to, low_corner);
            low->edges[low->edge_count] = high->edges[high->edge_count] = *index;
            low->edge_count += in_low;
            high->edge_count += in_high;
        }
        add_share(low, cell->shares[i], low_start);
        add_share(high, high_share, high_start);
    }
}

/* The mean along an axis of a sample of the edges, and a cost that grows with the sample's larger side
 * and with the edges that span the mean. */
static size_t try_axis(const builder *build, const contents *cell, spf_cell *cut) {
    double least = along(corner_of(cell), cut->kind);
    double most = along((spf_point){cell->box.max_x, cell->box.max_y}, cut->kind);
    double starts[SAMPLES], ends[SAMPLES];
    cut->split = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const spf_segment *edge = &build->segments[cell->edges[(2 * i + 1) * cell->edge_count / SAMPLES / 2]];
        double from = along(edge->from, cut->kind), to = along(edge->to, cut->kind);
        starts[i] = spf_greater(spf_lesser(from, to), least);
        ends[i] = spf_lesser(spf_greater(from, to), most);
        cut->split += starts[i] / (2 * SAMPLES) + ends[i] / (2 * SAMPLES);
    }
    if (!(cut->split > least && cut->split < most))
        return SIZE_MAX;
    size_t low = 0, high = 0;
    for (int i = 0; i < SAMPLES; i++) {
        low += starts[i] < cut->split;
        high += ends[i] > cut->split;
    }
    return low * low + high * high;
}

/* A cut of the kind SPF_LEAF if there is none to make. */
static spf_cell choose_cut(const builder *build, const contents *cell) {
    spf_cell by_x = {.kind = SPF_SPLIT_X}, by_y = {.kind = SPF_SPLIT_Y};
    size_t x_cost = try_axis(build, cell, &by_x), y_cost = try_axis(build, cell, &by_y);
    if (x_cost == SIZE_MAX && y_cost == SIZE_MAX)
        return (spf_cell){.kind = SPF_LEAF};
    bool wide = cell->box.max_x - cell->box.min_x > cell->box.max_y - cell->box.min_y;
    return x_cost < y_cost || (x_cost == y_cost && wide) ? by_x : by_y;
}

static spf_status store_leaf(builder *build, const contents *cell, size_t index) {
    spf_arena *arena = &build->context->arena;
    if (!SPF_RESERVE(arena, build->leaves, 1) || !SPF_RESERVE(arena, build->shares, cell->share_count + 1) ||
        !SPF_RESERVE(arena, build->edges, cell->edge_count + 1))
        return SPF_ERROR_MEMORY;
    build->cells.items[index] = (spf_cell){.index = (uint32_t)build->leaves.count, .kind = SPF_LEAF};
    build->leaves.items[build->leaves.count++] =
        (spf_leaf){corner_of(cell), (uint32_t)build->shares.count, cell->share_count,
                   (uint32_t)build->edges.count, cell->background};
    memcpy(build->shares.items + build->shares.count, cell->shares, cell->share_count * sizeof *cell->shares);
    memcpy(build->edges.items + build->edges.count, cell->edges, cell->edge_count * sizeof *cell->edges);
    build->shares.count += cell->share_count;
    build->edges.count += cell->edge_count;
    return SPF_OK;
}

static spf_status make_room(builder *build, contents *cell, size_t shares, size_t edges) {
    cell->shares = SPF_NEW(build->stack, spf_share, shares);
    cell->edges = SPF_NEW(build->stack, uint32_t, edges);
    return cell->shares && cell->edges ? SPF_OK : SPF_ERROR_MEMORY;
}

static spf_status split_cell(builder *build, const contents *cell, spf_cell cut, contents halves[2]) {
    for (int i = 0; i < 2; i++) {
        halves[i] = (contents){cell->box, .background = cell->background};
        SPF_TRY(make_room(build, &halves[i], cell->share_count, cell->edge_count));
    }
    if (cut.kind == SPF_SPLIT_X)
        halves[0].box.max_x = halves[1].box.min_x = cut.split;
    else
        halves[0].box.max_y = halves[1].box.min_y = cut.split;
    divide(build, cell, cut, &halves[0], &halves[1]);
    return cell->edge_count > EDGES_PER_POLL ? spf_context_poll(build->context) : SPF_OK;
}

/* The leaves under this cell may hold `allowance` edges in all. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static spf_status grow(builder *build, const contents *cell, size_t index, uint64_t allowance, int depth) {
    spf_cell cut = {.kind = SPF_LEAF};
    if (cell->edge_count > LEAF_EDGES && depth < MAX_DEPTH)
        cut = choose_cut(build, cell);
    if (cut.kind == SPF_LEAF)
        return store_leaf(build, cell, index);

    spf_arena_mark mark = spf_arena_save(build->stack);
    contents halves[2];
    SPF_TRY(split_cell(build, cell, cut, halves));
    uint64_t total = (uint64_t)halves[0].edge_count + halves[1].edge_count;
    if (total > allowance) {
        SPF_TRY(store_leaf(build, cell, index));
    } else {
        if (!SPF_RESERVE(&build->context->arena, build->cells, 2))
            return SPF_ERROR_MEMORY;
        cut.index = (uint32_t)build->cells.count;
        build->cells.count += 2;
        build->cells.items[index] = cut;
        for (uint32_t i = 0; i < 2; i++)
            SPF_TRY(grow(build, &halves[i], cut.index + i,
                         total ? allowance * halves[i].edge_count / total : 0, depth + 1));
    }
    spf_arena_restore(build->stack, mark);
    return SPF_OK;
}

static void add_polygon(builder *build, contents *root, const spf_shape *shape, size_t polygon,
                        spf_share share, double y_sign) {
    uint32_t first_edge = root->edge_count;
    for (size_t ring = spf_polygon_start(shape, polygon); ring < spf_polygon_end(shape, polygon); ring++) {
        size_t start = spf_ring_start(shape, ring), end = spf_ring_end(shape, ring);
        for (size_t i = start; i < end; i++) {
            spf_point a = shape->points[i], b = shape->points[i + 1 < end ? i + 1 : start];
            if (spf_same_point(a, b))
                continue;
            spf_segment edge = {{a.x, y_sign * a.y}, {b.x, y_sign * b.y}};
            share.winding += spf_edge_winding(edge.from, edge.to, corner_of(root));
            root->edges[root->edge_count++] = (uint32_t)build->segment_count;
            build->segments[build->segment_count++] = edge;
        }
    }
    add_share(root, share, first_edge);
}

static spf_status fill_root(builder *build, contents *root, const spf_shape *shapes, size_t count,
                            bool north_up) {
    uint64_t edges = 0, polygons = 0;
    for (size_t i = 0; i < count; i++) {
        edges += shapes[i].point_count;
        polygons += spf_polygon_count(&shapes[i]);
    }
    if (edges > MAX_EDGES || polygons > MAX_EDGES || count > MAX_EDGES)
        return SPF_ERROR_LIMIT;
    SPF_TRY(make_room(build, root, (size_t)polygons, (size_t)edges));
    build->segments = SPF_NEW(build->stack, spf_segment, (size_t)edges);
    if (!build->segments)
        return SPF_ERROR_MEMORY;
    if (north_up)
        root->box = (spf_box){root->box.min_x, -root->box.max_y, root->box.max_x, -root->box.min_y};
    for (size_t i = count; i--;)
        for (size_t polygon = 0; polygon < spf_polygon_count(&shapes[i]); polygon++)
            add_polygon(build, root, &shapes[i], polygon, (spf_share){(uint32_t)i, .rule = shapes[i].rule},
                        north_up ? -1 : 1);
    return SPF_OK;
}

static void *append(char **end, const void *items, size_t size) {
    *end += size;
    return memcpy(*end - size, items, size);
}

static spf_status pack(const builder *build, spf_box box, bool north_up, spf_locator **result) {
    size_t segments = build->segment_count * sizeof(spf_segment),
           cells = build->cells.count * sizeof(spf_cell);
    size_t leaves = build->leaves.count * sizeof(spf_leaf), shares = build->shares.count * sizeof(spf_share);
    size_t edges = build->edges.count * sizeof(uint32_t);
    spf_locator_grid grid = spf_locator_plan_grid(box, build->segment_count);
    size_t answers = (size_t)grid.columns * grid.rows * sizeof(int32_t);
    spf_allocator allocator = build->context->allocator;
    spf_locator *locator = allocator.allocate(allocator.user, sizeof *locator + segments + cells + leaves +
                                                                  shares + edges + answers);
    if (!locator)
        return SPF_ERROR_MEMORY;
    char *end = (char *)(locator + 1);
    *locator = (spf_locator){allocator, north_up, box, grid};
    locator->segments = append(&end, build->segments, segments);
    locator->cells = append(&end, build->cells.items, cells);
    locator->leaves = append(&end, build->leaves.items, leaves);
    locator->shares = append(&end, build->shares.items, shares);
    locator->edges = append(&end, build->edges.items, edges);
    locator->grid.answers = (int32_t *)end;
    spf_locator_fill_grid(locator, build->segment_count);
    *result = locator;
    return SPF_OK;
}

spf_status spf_locator_create(spf_context *context, const spf_shape *shapes, size_t count,
                              const spf_locator_options *options, spf_locator **locator) {
    if (locator)
        *locator = NULL;
    if (!context || !locator)
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    bool north_up = options && options->north_up;
    builder build = {context, &context->workers[0].scratch};
    contents root = {.background = -1};
    SPF_TRY(spf_survey_shapes(context, shapes, count, 0, &root.box));
    SPF_TRY(fill_root(&build, &root, shapes, count, north_up));
    if (!SPF_RESERVE(&context->arena, build.cells, 1))
        return SPF_ERROR_MEMORY;
    build.cells.count = 1;
    SPF_TRY(grow(&build, &root, 0, (uint64_t)root.edge_count * COPIES_PER_EDGE + FREE_COPIES, 0));
    return pack(&build, root.box, north_up, locator);
}

void spf_locator_destroy(spf_locator *locator) {
    if (locator)
        locator->allocator.release(locator->allocator.user, locator);
}
