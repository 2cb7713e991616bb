#include "base/context.h"
#include "geometry/locator.h"
#include "geometry/shape.h"

enum { POINTS_PER_TASK = 1 << 14 };

typedef struct batch {
    const spf_locator *locator;
    const spf_point *points;
    size_t count;
    int64_t *found;
} batch;

static int32_t search_leaf(const spf_locator *locator, const spf_leaf *leaf, spf_point point) {
    const uint32_t *edge = locator->edges + leaf->first_edge;
    for (uint32_t i = 0; i < leaf->share_count; i++) {
        const spf_share *share = &locator->shares[leaf->first_share + i];
        int32_t winding = share->winding;
        for (const uint32_t *end = edge + share->edge_count; edge != end; edge++)
            winding += spf_winding_gain(&locator->segments[*edge], leaf->corner, point);
        if (spf_rule_selects(share->rule, winding))
            return (int32_t)share->shape;
    }
    return leaf->background;
}

int32_t spf_locator_ask_tree(const spf_locator *locator, spf_point point) {
    const double coordinates[] = {[SPF_SPLIT_X] = point.x, [SPF_SPLIT_Y] = point.y};
    const spf_cell *cell = locator->cells;
    while (cell->kind != SPF_LEAF)
        cell = &locator->cells[cell->index + (coordinates[cell->kind] >= cell->split)];
    return search_leaf(locator, &locator->leaves[cell->index], point);
}

static int32_t search(const spf_locator *locator, spf_point point) {
    const spf_box *box = &locator->box;
    const spf_locator_grid *grid = &locator->grid;
    if (point.x < box->min_x || point.x >= box->max_x || point.y < box->min_y || point.y >= box->max_y)
        return -1;
    uint32_t column = spf_grid_line(point.x - box->min_x, grid->scale.x, grid->columns);
    uint32_t row = spf_grid_line(point.y - box->min_y, grid->scale.y, grid->rows);
    int32_t answer = grid->answers[row * grid->columns + column];
    return answer == SPF_ASK_THE_TREE ? spf_locator_ask_tree(locator, point) : answer;
}

static spf_status search_some(void *user, size_t index, int thread) {
    (void)thread;
    const batch *job = user;
    size_t start = index * POINTS_PER_TASK;
    size_t end = job->count - start > POINTS_PER_TASK ? start + POINTS_PER_TASK : job->count;
    for (size_t i = start; i < end; i++) {
        spf_point point = job->points[i];
        if (!isfinite(point.x) || !isfinite(point.y))
            return SPF_ERROR_NOT_FINITE;
        job->found[i] =
            search(job->locator, (spf_point){point.x, job->locator->north_up ? -point.y : point.y});
    }
    return SPF_OK;
}

spf_status spf_locate(spf_context *context, const spf_locator *locator, const spf_point *points, size_t count,
                      int64_t *found) {
    if (!context || !locator || (count && (!points || !found)))
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    batch job = {locator, points, count};
    job.found = found;
    return spf_parallel_for(context, (count + POINTS_PER_TASK - 1) / POINTS_PER_TASK, search_some, &job);
}
