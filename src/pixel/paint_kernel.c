#include "base/simd_lanes.h"
#include "pixel/blend.h"
#include "pixel/painter.h"

#include <math.h>

enum { BLOCK = SPF_CELL_BLOCK, RUN = 256 };

/* A plain colour */

INLINE channels opaque_channels(spf_color color) {
    return split((vu){0} + (color.r | (uint32_t)color.g << 8 | (uint32_t)color.b << 16 | 0xFF000000u));
}

/* Source-over with a plain colour is a mix with its opaque form, which rounds only once. */
typedef struct mixture {
    channels color;
    vh keep;
} mixture;

INLINE mixture mixture_of(channels opaque, vu alpha) {
    vh share = both_halves(alpha);
    return (mixture){{opaque.even * share, opaque.odd * share}, share ^ 255};
}

INLINE vi mix(mixture m, vi pixels) {
    channels below = split((vu)pixels);
    return (vi)(divide_by_255(below.even * m.keep + m.color.even) |
                divide_by_255(below.odd * m.keep + m.color.odd) << 8);
}

INLINE void mix_some(uint8_t *pixels, mixture m, int32_t count) {
    vi_store_first(pixels, mix(m, vi_load_first(pixels, count)), count);
}

/* `count` is a multiple of LANES, and every lane has the same alpha. */
INLINE void mix_vectors(uint8_t *pixels, channels opaque, vu alpha, int32_t count) {
    uint8_t *end = pixels + 4 * (size_t)count;
    if (alpha[0] == 255) {
        for (vi color = (vi)(opaque.even | opaque.odd << 8); pixels < end; pixels += VECTOR_BYTES)
            vi_store(pixels, color);
    } else {
        for (mixture m = mixture_of(opaque, alpha); pixels < end; pixels += VECTOR_BYTES)
            vi_store(pixels, mix(m, vi_load(pixels)));
    }
}

INLINE void mix_span(uint8_t *pixels, channels opaque, vu alpha, int32_t count) {
    int32_t whole = count & -LANES;
    mix_vectors(pixels, opaque, alpha, whole);
    if (whole < count)
        mix_some(pixels + 4 * (size_t)whole, mixture_of(opaque, alpha), count - whole);
}

INLINE bool is_plain(const spf_painter *painter) {
    return painter->image->format == SPF_RGBA8 && !painter->shader && !painter->clip;
}

/* Any paint, clip and format */

typedef struct run {
    uint8_t *pixels;
    const uint8_t *clip;
    const uint32_t *colors;
    const uint32_t *alphas; /* NULL: `alpha` throughout. */
    uint32_t alpha;
    channels opaque;
    bool bytes;
} run;

INLINE void blend_some(const run *r, size_t at, int32_t count) {
    vu alpha = r->alphas ? (vu)vi_load(r->alphas + at) : (vu){0} + r->alpha;
    if (r->clip)
        alpha = (vu)multiply((vh)alpha, (vh)widen(r->clip + at, count));
    if (r->bytes) {
        if (r->colors)
            alpha = (vu)multiply((vh)alpha, (vh)((vu)vi_load(r->colors + at) >> 24));
        vu below = widen(r->pixels + at, count);
        store_narrow(r->pixels + at, alpha + (vu)multiply((vh)below, (vh)(alpha ^ 255)), count);
        return;
    }
    uint8_t *pixels = r->pixels + 4 * at;
    vi result;
    vu source = r->colors ? (vu)vi_load(r->colors + at) : (vu){0};
    if (r->colors && (r->alphas || r->clip || r->alpha != 255))
        source = scale(source, both_halves(alpha));
    if (mask_bits(vi_equal((vi)(source >> 24), vi_all(255))) == ALL_LANES) {
        result = (vi)source;
    } else {
        vi below = count == LANES ? vi_load(pixels) : vi_load_first(pixels, count);
        result = r->colors ? (vi)source_over(source, (vu)below) : mix(mixture_of(r->opaque, alpha), below);
    }
    if (count == LANES)
        vi_store(pixels, result);
    else
        vi_store_first(pixels, result, count);
}

/* At most RUN pixels. */
static void blend_any_run(const spf_painter *painter, int32_t x, int32_t y, int32_t count,
                          const uint32_t *alphas, uint32_t alpha) {
    _Alignas(64) uint32_t colors[RUN + SPF_MOST_LANES];
    const spf_image *image = painter->image, *clip = painter->clip;
    run r = {.alphas = alphas,
             .alpha = alpha,
             .opaque = opaque_channels(painter->color),
             .bytes = image->format == SPF_UINT8};
    r.pixels = spf_image_row(image, y) + (size_t)(x - image->x) * (r.bytes ? 1 : 4);
    r.clip = clip ? spf_image_row(clip, y) + (x - clip->x) : NULL;
    if (painter->shader) {
        painter->shader->shade(painter->shader, x, y, count, colors);
        r.colors = colors;
    }
    int32_t at = 0;
    for (; at + LANES <= count; at += LANES)
        blend_some(&r, (size_t)at, LANES);
    if (at < count)
        blend_some(&r, (size_t)at, count - at);
}

INLINE bool shader_blends(const spf_painter *painter) {
    return painter->shader && !painter->clip && painter->image->format == SPF_RGBA8;
}

/* At most RUN pixels, unless the shader blends them. */
INLINE void blend_run(const spf_painter *painter, int32_t x, int32_t y, int32_t count, const uint32_t *alphas,
                      uint32_t alpha) {
    const spf_image *image = painter->image;
    if (shader_blends(painter))
        painter->shader->blend(painter->shader, x, y, count, alphas, alpha,
                               spf_image_row(image, y) + 4 * (size_t)(x - image->x));
    else
        blend_any_run(painter, x, y, count, alphas, alpha);
}

static void blend_span(const spf_painter *painter, int32_t x, int32_t y, int32_t count, uint32_t alpha) {
    const spf_image *image = painter->image;
    if (alpha == 255 && image->format == SPF_UINT8 && !painter->shader && !painter->clip) {
        memset(spf_image_row(image, y) + (x - image->x), 255, (size_t)count);
        return;
    }
    for (int32_t most = shader_blends(painter) ? count : RUN; count > 0; count -= most, x += most)
        blend_run(painter, x, y, SPF_MIN(count, most), NULL, alpha);
}

static void paint_spans(const spf_painter *painter, const spf_span *spans, size_t count) {
    const spf_image *image = painter->image;
    channels opaque = opaque_channels(painter->color);
    for (const spf_span *span = spans; span < spans + count; span++) {
        uint32_t alpha = (uint32_t)lrintf(span->coverage * (float)painter->color.a);
        if (is_plain(painter))
            mix_span(spf_image_row(image, span->y) + 4 * (size_t)(span->x0 - image->x), opaque,
                     (vu){0} + alpha, span->x1 - span->x0);
        else
            blend_span(painter, span->x0, span->y, span->x1 - span->x0, alpha);
    }
}

/* Cells. `plain` and `rule` are constants wherever these are inlined, so each case gets loops of its own. */

typedef struct brush {
    const spf_painter *painter;
    channels opaque;
    vi full, opacity, seen;
    int shift;
    int32_t width;
    int32_t room; /* Pixels up to the end of the image's row, which a vector may rewrite unchanged. */
    int32_t left, y;
    uint8_t *pixels; /* Of this row. */
    /* Unless the paint is plain, neighbouring vectors are gathered, since a shader is slow to start. */
    int32_t gathered_start, gathered_end;
    uint32_t *gathered;
} brush;

INLINE vi fold(const brush *b, vu sums, spf_rule rule) {
    if (rule == SPF_NONZERO)
        return vi_min(vi_abs((vi)sums) & INT32_MAX, b->full);
    vi phase = (vi)sums & (2 * b->full - 1);
    return vi_min(phase, 2 * b->full - phase);
}

INLINE vu alpha_of(const brush *b, vi coverage) {
    return (vu)(coverage * b->opacity + (b->full >> 1)) >> b->shift;
}

INLINE void blend_gathered(brush *b) {
    int32_t count = SPF_MIN(b->gathered_end, b->width) - b->gathered_start;
    if (count > 0)
        blend_run(b->painter, b->left + b->gathered_start, b->y, count, b->gathered, 0);
    b->gathered_start = b->gathered_end;
}

INLINE void gather(brush *b, int32_t x, vu alpha) {
    if (x != b->gathered_end || x - b->gathered_start == RUN) {
        blend_gathered(b);
        b->gathered_start = x;
    }
    vi_store(b->gathered + (x - b->gathered_start), (vi)alpha);
    b->gathered_end = x + LANES;
}

/* A vector of cells that starts within the row. Returns the sum so far, in every lane. */
INLINE vu paint_vector(brush *b, int32_t *cells, int32_t x, vu carry, bool plain, spf_rule rule) {
    vu sums = vu_running_sum((vu)vi_load(cells + x)) + carry;
    vi_store(cells + x, vi_all(0));
    vi coverage = fold(b, sums, rule);
    bool whole = x + LANES <= b->width;
    if (LANES == 16 || !whole)
        coverage = vi_keep(mask_first(b->width - x), coverage);
    b->seen |= coverage;
    vu alpha = alpha_of(b, coverage);
    uint8_t *pixels = plain ? b->pixels + 4 * (size_t)x : NULL;
    if (!plain)
        gather(b, x, alpha);
    else if (x + LANES <= b->room)
        vi_store(pixels, mix(mixture_of(b->opaque, alpha), vi_load(pixels)));
    else
        mix_some(pixels, mixture_of(b->opaque, alpha), b->width - x);
    return (vu)vi_last_everywhere((vi)sums);
}

/* Pixels that no edge passes. */
INLINE void paint_between(brush *b, int32_t x, int32_t end, vu carry, bool plain, spf_rule rule) {
    vi coverage = fold(b, carry, rule);
    vu alpha = alpha_of(b, coverage);
    b->seen |= coverage;
    if (!alpha[0])
        return;
    if (plain) {
        mix_span(b->pixels + 4 * (size_t)x, b->opaque, alpha, end - x);
    } else if (end - x > RUN / 2) {
        blend_span(b->painter, b->left + x, b->y, end - x, alpha[0]);
    } else {
        for (; x < end; x += LANES)
            gather(b, x, alpha);
    }
}

INLINE void clear_cells(int32_t *cells, int32_t count) {
    for (int32_t i = 0; i < count; i += LANES)
        vi_store(cells + i, vi_all(0));
}

INLINE void paint_whole_row(brush *b, int32_t *cells, vu carry, bool plain, spf_rule rule) {
    int32_t x = 0;
    for (; x < b->width; x += LANES)
        carry = paint_vector(b, cells, x, carry, plain, rule);
    clear_cells(cells + x, b->width + SPF_CELL_SPILL - x);
}

INLINE void paint_marked_row(brush *b, int32_t *cells, const uint8_t *marks, vu carry, bool plain,
                             spf_rule rule) {
    const int32_t blocks = (b->width + BLOCK - 1) / BLOCK;
    int32_t x = 0;
    for (int32_t first = 0; first < blocks; first += (int32_t)VECTOR_BYTES) {
        uint64_t bits = vb_top_bits((vb)vi_load(marks + first));
        if (blocks - first < (int32_t)VECTOR_BYTES)
            bits &= ((uint64_t)1 << (blocks - first)) - 1;
        for (; bits; bits &= bits - 1) {
            int32_t start = (first + __builtin_ctzll(bits)) * BLOCK;
            if (start > x)
                paint_between(b, x, start, carry, plain, rule);
            for (x = start; x < start + BLOCK && (BLOCK == LANES || x < b->width); x += LANES)
                carry = paint_vector(b, cells, x, carry, plain, rule);
        }
    }
    if (x < b->width)
        paint_between(b, x, b->width, carry, plain, rule);
    memset(cells + b->width, 0, SPF_CELL_SPILL * sizeof *cells);
}

/* The area from edges left of the window. */
INLINE vu take_lead(int32_t *cells) {
    uint32_t sum = 0;
    for (int i = 1; i <= SPF_CELL_SPILL; i++) {
        sum += (uint32_t)cells[-i];
        cells[-i] = 0;
    }
    return (vu){0} + sum;
}

INLINE bool paint_rows(const spf_painter *painter, const spf_cells *from, bool plain, spf_rule rule) {
    const spf_cells c = *from;
    const spf_image image = *painter->image;
    _Alignas(64) uint32_t gathered[RUN];
    brush b = {.painter = painter,
               .opaque = opaque_channels(painter->color),
               .full = vi_all(1 << c.shift),
               .opacity = vi_all(painter->color.a),
               .shift = c.shift,
               .width = c.window.width,
               .room = image.x + image.width - c.window.x,
               .left = c.window.x,
               .gathered = gathered};
    for (int32_t row = 0, at = c.lead; row < c.window.height; row++, at += c.stride) {
        b.y = c.window.y + row;
        b.pixels = plain ? spf_image_row(&image, b.y) + 4 * (size_t)(b.left - image.x) : NULL;
        vu carry = c.lead ? take_lead(c.cells + at) : (vu){0};
        if (c.marks)
            paint_marked_row(&b, c.cells + at, c.marks + (uint32_t)at / BLOCK, carry, plain, rule);
        else
            paint_whole_row(&b, c.cells + at, carry, plain, rule);
        if (!plain) {
            blend_gathered(&b);
            b.gathered_start = b.gathered_end = 0;
        }
    }
    if (c.marks)
        memset(c.marks, 0, ((size_t)c.stride * (size_t)c.window.height + SPF_MOST_LANES) / BLOCK);
    return mask_bits(vi_equal(b.seen, vi_all(0))) != ALL_LANES;
}

static bool paint_cells(const spf_painter *painter, const spf_cells *cells, spf_rule rule) {
    if (!is_plain(painter))
        return paint_rows(painter, cells, false, rule);
    return rule == SPF_NONZERO ? paint_rows(painter, cells, true, SPF_NONZERO)
                               : paint_rows(painter, cells, true, SPF_EVENODD);
}

SPF_DEFINE_KERNELS(spf_paint_kernels) = {paint_cells, paint_spans};
