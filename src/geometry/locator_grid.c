/* The grid in front of a locator's tree. */
#include "geometry/locator.h"

#include <string.h>

enum { SQUARES_PER_EDGE = 32, MOST_SQUARES = 1 << 19 };

spf_locator_grid spf_locator_plan_grid(spf_box box, size_t segment_count) {
    double width = box.max_x - box.min_x, height = box.max_y - box.min_y;
    if (!(fmin(width, height) > 0x1p-500 && fmax(width, height) < 0x1p500))
        return (spf_locator_grid){1, 1, {1, 1}};
    double squares = fmin((double)segment_count * SQUARES_PER_EDGE + 1, MOST_SQUARES);
    uint32_t columns = (uint32_t)fmax(1, fmin(sqrt(squares * width / height), squares));
    uint32_t rows = (uint32_t)(squares / columns);
    return (spf_locator_grid){columns, rows, {columns / width, rows / height}};
}

static uint32_t column_of(const spf_locator *locator, double x) {
    return spf_grid_line(x - locator->box.min_x, locator->grid.scale.x, locator->grid.columns);
}

static uint32_t row_of(const spf_locator *locator, double y) {
    return spf_grid_line(y - locator->box.min_y, locator->grid.scale.y, locator->grid.rows);
}

static void add_at(const spf_locator_grid *grid, uint32_t column, uint32_t row, int32_t amount) {
    if (column < grid->columns && row < grid->rows)
        grid->answers[row * grid->columns + column] += amount;
}

/* Counts the edges whose boxes reach each square, by marking the boxes' corners and summing. */
static void count_edges(spf_locator *locator, size_t segment_count) {
    const spf_locator_grid *grid = &locator->grid;
    int32_t *counts = memset(grid->answers, 0, (size_t)grid->columns * grid->rows * sizeof *counts);
    for (const spf_segment *edge = locator->segments; edge < locator->segments + segment_count; edge++) {
        uint32_t left = column_of(locator, spf_lesser(edge->from.x, edge->to.x));
        uint32_t right = column_of(locator, spf_greater(edge->from.x, edge->to.x)) + 1;
        uint32_t low = row_of(locator, spf_lesser(edge->from.y, edge->to.y));
        uint32_t high = row_of(locator, spf_greater(edge->from.y, edge->to.y)) + 1;
        add_at(grid, left, low, 1);
        add_at(grid, right, low, -1);
        add_at(grid, left, high, -1);
        add_at(grid, right, high, 1);
    }
    for (uint32_t row = 0, i = 0; row < grid->rows; row++) {
        int32_t sum = 0;
        for (uint32_t column = 0; column < grid->columns; column++, i++) {
            sum += counts[i];
            counts[i] = sum + (row ? counts[i - grid->columns] : 0);
        }
    }
}

/* Squares can be so small that no double lies at their centres. */
static int32_t ask_at_centre(const spf_locator *locator, uint32_t column, uint32_t row) {
    spf_point centre = {locator->box.min_x + (column + 0.5) / locator->grid.scale.x,
                        locator->box.min_y + (row + 0.5) / locator->grid.scale.y};
    bool fits = centre.x < locator->box.max_x && centre.y < locator->box.max_y &&
                column_of(locator, centre.x) == column && row_of(locator, centre.y) == row;
    return fits ? spf_locator_ask_tree(locator, centre) : SPF_ASK_THE_TREE;
}

void spf_locator_fill_grid(spf_locator *locator, size_t segment_count) {
    const spf_locator_grid *grid = &locator->grid;
    count_edges(locator, segment_count);
    /* Neighbours that no edge reaches have the same answer. */
    int32_t *square = grid->answers;
    for (uint32_t row = 0; row < grid->rows; row++) {
        int32_t answer = SPF_ASK_THE_TREE;
        for (uint32_t column = 0; column < grid->columns; column++, square++) {
            if (answer == SPF_ASK_THE_TREE && row)
                answer = *(square - grid->columns);
            if (*square)
                answer = SPF_ASK_THE_TREE;
            else if (answer == SPF_ASK_THE_TREE)
                answer = ask_at_centre(locator, column, row);
            *square = answer;
        }
    }
}
