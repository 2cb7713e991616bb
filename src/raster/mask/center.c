#include "raster/mask/center.h"

#include "base/image.h"
#include "raster/line.h"

#include <string.h>

enum {
    HALF_PIXEL = SPF_GRID_PIXEL / 2,
    /* An edge is followed in fixed point, and asked exactly where that comes close to a centre. */
    WALK_BITS = 24,
    ROWS_A_WALK = 128,
    WALK_ERROR = 256
};

/* Where edges pass the rows of one polygon: a bit at the first pixel to the right of each. Even-odd flips
 * the bit. Nonzero sets it, and adds the edge's direction to the pixel's change of winding. */
typedef struct crossings {
    uint64_t *bits;
    int32_t *changes;
    size_t words;
    spf_window window;
} crossings;

/* The first row whose centre is at or below `y`; likewise for columns. */
static int64_t first_centre_from(int64_t y) {
    return (y + HALF_PIXEL - 1) >> SPF_GRID_BITS;
}

static inline __attribute__((always_inline)) void walk_edge(crossings c, spf_rule rule, const spf_line *line,
                                                            int32_t direction, int64_t row, int64_t end) {
    const double walk_units = 1 << (WALK_BITS - SPF_GRID_BITS);
    const int64_t one = 1 << WALK_BITS;
    double slope = (double)(line->x1 - line->x0) / (double)(line->y1 - line->y0);
    /* A steeper slope than this belongs to an edge that passes only one row. */
    int64_t step = fabs(slope) < 0x1p33 ? llrint(slope * (double)one) : 0;
    int64_t left = (int64_t)c.window.x * SPF_GRID_PIXEL + HALF_PIXEL;
    while (row < end) {
        double run = slope * (double)(row * SPF_GRID_PIXEL + HALF_PIXEL - line->y0);
        int64_t x = (line->x0 - left) * (int64_t)walk_units + llrint(run * walk_units) + WALK_ERROR;
        size_t at = (size_t)(row - c.window.y) * c.words * 64;
        for (int64_t stop = SPF_MIN(end, row + ROWS_A_WALK); row < stop;
             row++, x += step, at += c.words * 64) {
            int64_t column = (x >> WALK_BITS) + 1;
            if (__builtin_expect((x & (one - 1)) < 2 * (int64_t)WALK_ERROR, 0))
                column -= spf_line_side(line, left + (column - 1) * SPF_GRID_PIXEL,
                                        row * SPF_GRID_PIXEL + HALF_PIXEL) >= 0;
            size_t pixel = at + (size_t)SPF_CLAMP(column, 0, c.window.width);
            uint64_t bit = (uint64_t)1 << (pixel & 63);
            if (rule == SPF_EVENODD) {
                c.bits[pixel / 64] ^= bit;
            } else {
                c.bits[pixel / 64] |= bit;
                c.changes[pixel] += direction;
            }
        }
    }
}

static inline __attribute__((always_inline)) void walk_ring(crossings c, spf_rule rule,
                                                            const spf_vertex *vertices, size_t count) {
    int64_t top = c.window.y, bottom = top + c.window.height;
    const spf_vertex *from = &vertices[count - 1];
    int64_t from_row = SPF_CLAMP(first_centre_from(from->y), top, bottom);
    for (const spf_vertex *to = vertices; to < vertices + count; from = to++) {
        int64_t to_row = SPF_CLAMP(first_centre_from(to->y), top, bottom);
        if (to_row == from_row)
            continue;
        bool down = from_row < to_row;
        const spf_vertex *upper = down ? from : to, *lower = down ? to : from;
        spf_line line = {upper->x, upper->y, lower->x, lower->y};
        walk_edge(c, rule, &line, down ? 1 : -1, SPF_MIN(from_row, to_row), SPF_MAX(from_row, to_row));
        from_row = to_row;
    }
}

/* Keeps the crossings at which the winding number becomes or stops being 0. */
static uint64_t nonzero_flips(uint64_t bits, int32_t *changes, int32_t *winding) {
    uint64_t flips = 0;
    for (; bits; bits &= bits - 1) {
        int at = __builtin_ctzll(bits);
        int32_t before = *winding;
        *winding += changes[at];
        changes[at] = 0;
        flips |= (uint64_t)(!before != !*winding) << at;
    }
    return flips;
}

static uint64_t running_parity(uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ (bits << 32);
}

/* Adds the pixels between the crossings to the bitmap, and clears the crossings. */
static inline __attribute__((always_inline)) void fill_between(crossings c, spf_rule rule,
                                                               const spf_bitmap *bitmap) {
    uint64_t *out = bitmap->bits + (size_t)(c.window.y - bitmap->window.y) * bitmap->words +
                    (size_t)(c.window.x - bitmap->window.x) / 64;
    for (size_t row = 0, at = 0; row < (size_t)c.window.height; row++, out += bitmap->words) {
        uint64_t inside = 0;
        int32_t winding = 0;
        for (size_t word = 0; word < c.words; word++, at++) {
            uint64_t flips =
                rule == SPF_EVENODD ? c.bits[at] : nonzero_flips(c.bits[at], c.changes + 64 * at, &winding);
            c.bits[at] = 0;
            inside = (uint64_t)((int64_t)inside >> 63) ^ running_parity(flips);
            out[word] |= inside;
        }
    }
}

/* The part of the bitmap that some vertices can reach, from the start of a word. */
static spf_window window_round(const spf_bitmap *bitmap, const spf_vertex *vertices, size_t count) {
    spf_vertex low = vertices[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = (spf_vertex){SPF_MIN(low.x, vertices[i].x), SPF_MIN(low.y, vertices[i].y)};
        high = (spf_vertex){SPF_MAX(high.x, vertices[i].x), SPF_MAX(high.y, vertices[i].y)};
    }
    spf_window all = bitmap->window;
    int32_t left = (int32_t)SPF_CLAMP(first_centre_from(low.x) - all.x, 0, all.width) & ~63;
    int32_t right = (int32_t)SPF_CLAMP(first_centre_from(high.x) - all.x, 0, all.width);
    int32_t top = (int32_t)SPF_CLAMP(first_centre_from(low.y) - all.y, 0, all.height);
    int32_t bottom = (int32_t)SPF_CLAMP(first_centre_from(high.y) - all.y, 0, all.height);
    return (spf_window){all.x + left, all.y + top, right - left, bottom - top};
}

/* A row has room for the crossings to the right of its last pixel. */
static size_t words_for(int32_t width) {
    return (size_t)width / 64 + 1;
}

static inline __attribute__((always_inline)) spf_status add_polygon(spf_zeroed *zeroed,
                                                                    const spf_outline *outline,
                                                                    size_t polygon, spf_rule rule,
                                                                    const spf_bitmap *bitmap) {
    const spf_shape *layout = &outline->layout;
    size_t first_ring = spf_polygon_start(layout, polygon), end_ring = spf_polygon_end(layout, polygon);
    size_t first = spf_ring_start(layout, first_ring), count = spf_ring_start(layout, end_ring) - first;
    if (count < 3)
        return SPF_OK;
    crossings c = {.window = count == layout->point_count
                                 ? bitmap->window
                                 : window_round(bitmap, outline->vertices + first, count)};
    c.words = words_for(c.window.width);
    uint64_t words = (uint64_t)c.words * (uint64_t)c.window.height;
    c.bits = spf_zeroed_borrow(zeroed, words * (8 + (rule == SPF_NONZERO ? 64 * sizeof *c.changes : 0)));
    if (!c.bits)
        return SPF_ERROR_MEMORY;
    c.changes = (int32_t *)(c.bits + words);
    for (size_t ring = first_ring; ring < end_ring; ring++) {
        size_t start = spf_ring_start(layout, ring), end = spf_ring_end(layout, ring);
        if (end > start)
            walk_ring(c, rule, outline->vertices + start, end - start);
    }
    fill_between(c, rule, bitmap);
    spf_zeroed_return(zeroed);
    return SPF_OK;
}

spf_status spf_center_bitmap(spf_worker *worker, const spf_outline *outline, spf_window window,
                             spf_bitmap *bitmap) {
    *bitmap = (spf_bitmap){.words = words_for(window.width), .window = window};
    bitmap->bits = spf_arena_take_zeroed(&worker->scratch, (size_t)window.height, bitmap->words * 8);
    if (!bitmap->bits)
        return SPF_ERROR_MEMORY;
    /* The rules agree on a triangle, and even-odd is the cheaper. */
    bool evenodd = outline->layout.rule == SPF_EVENODD || outline->layout.point_count == 3;
    for (size_t polygon = 0; polygon < spf_polygon_count(&outline->layout); polygon++)
        SPF_TRY(evenodd ? add_polygon(&worker->zeroed, outline, polygon, SPF_EVENODD, bitmap)
                        : add_polygon(&worker->zeroed, outline, polygon, SPF_NONZERO, bitmap));
    return SPF_OK;
}

spf_status spf_bitmap_spans(const spf_bitmap *bitmap, spf_span_sink *sink) {
    const uint64_t *word = bitmap->bits;
    for (int32_t y = bitmap->window.y; y < bitmap->window.y + bitmap->window.height; y++) {
        uint64_t previous = 0;
        int32_t start = 0;
        for (size_t i = 0; i < bitmap->words; i++, previous = *word++) {
            for (uint64_t flips = *word ^ (*word << 1 | previous >> 63); flips; flips &= flips - 1) {
                int bit = __builtin_ctzll(flips);
                int32_t x = bitmap->window.x + (int32_t)(64 * i) + bit;
                if (*word >> bit & 1)
                    start = x;
                else
                    SPF_TRY(spf_emit_span(sink, y, start, x, 1));
            }
        }
    }
    return SPF_OK;
}
