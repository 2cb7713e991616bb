/* All that the small page adds to the classic scanline fill: some memory, and a loop that colours spans. */
#include <spanfill/scanline.h>

#define EXPORT(name) __attribute__((export_name(name)))

enum { SIDE = 960, MAX_POINTS = 16 };

static uint32_t pixels[SIDE][SIDE];
static spf_point points[MAX_POINTS];
static spf_scanline_edge memory[2 * MAX_POINTS];
static spf_scanline scan;

EXPORT("pixels") void *pixels_address(void) {
    return pixels;
}

EXPORT("points") void *points_address(void) {
    return points;
}

EXPORT("lines") uint32_t line_count(void) {
    return (uint32_t)scan.total_lines;
}

/* Fills the ring of the first `count` points by the even-odd rule, and returns the number of spans. */
EXPORT("fill") uint32_t fill(size_t count, uint32_t color) {
    static spf_shape ring = {.points = points, .rule = SPF_EVENODD};
    ring.point_count = count;
    if (count > MAX_POINTS || spf_scanline_begin(&scan, &ring, (spf_window){0, 0, SIDE, SIDE}, memory))
        return 0;
    while (spf_scanline_next(&scan))
        for (const spf_span *span = scan.spans; span < scan.spans + scan.span_count; span++)
            for (int32_t x = span->x0; x < span->x1; x++)
                pixels[span->y][x] = color;
    return (uint32_t)scan.total_spans;
}
