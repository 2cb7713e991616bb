#include "base/simd_lanes.h"
#include "pixel/run.h"

#include <math.h>

enum { BLOCK = SPF_CELL_BLOCK, ROWS_FETCHED_AHEAD = 4 };

INLINE bool is_plain(const spf_painter *painter) {
    return painter->image->format == SPF_RGBA8 && !painter->shader && !painter->clip;
}

static void paint_spans(const spf_painter *painter, const spf_span *spans, size_t count) {
    const spf_image *image = painter->image;
    channels opaque = opaque_channels(painter->color);
    for (const spf_span *span = spans; span < spans + count; span++) {
        vu share = share_of((vu){0} + (uint32_t)lrintf(span->coverage * (1 << SHARE_BITS)), painter->color.a);
        if (is_plain(painter))
            mix_span(spf_image_row(image, span->y) + 4 * (size_t)(span->x0 - image->x), opaque, share,
                     span->x1 - span->x0);
        else
            blend_span(painter, span->x0, span->y, span->x1 - span->x0, alpha_of_share(share)[0]);
    }
}

/* Cells. `plain` and `rule` are constants wherever these are inlined, so each case gets loops of its own. */

typedef struct brush {
    const spf_painter *painter;
    channels opaque;
    vu seen;
    vu extra_bits; /* That a cell has beyond a share's. */
    uint8_t alpha;
    ptrdiff_t width;
    ptrdiff_t room; /* Pixels up to the end of the image's row, which a vector may rewrite unchanged. */
    int32_t left, y;
    uint8_t *pixels; /* Of this row. */
    ptrdiff_t ahead; /* From a pixel to one that will soon be wanted. */
    /* A vector is mixed while the next is summed. Done at one go, the two would be a chain too long for the
     * processor to overlap. */
    uint8_t *waiting_pixels;
    vu waiting_coverage;
    /* Unless the paint is plain, neighbouring vectors are gathered, since a shader is slow to start. */
    ptrdiff_t gathered_start, gathered_end;
    uint32_t *gathered;
} brush;

INLINE vu fold(const brush *b, vu sums, spf_rule rule) {
    const vu full = (vu)vi_all(1 << SHARE_BITS);
#if LANES > 4
    vu size = (vu)X86(srlv_epi32)((native)vi_abs((vi)sums), (native)b->extra_bits);
#else
    vu size = (vu)vi_abs((vi)sums) >> b->extra_bits[0];
#endif
    if (rule == SPF_NONZERO)
        return vu_min(size, full);
    return vu_min(size & (2 * full - 1), -size & (2 * full - 1));
}

INLINE void finish_waiting(const brush *b) {
    mix_vector(b->waiting_pixels, b->opaque, both_halves(share_of(b->waiting_coverage, b->alpha)));
}

INLINE void blend_gathered(brush *b) {
    ptrdiff_t count = SPF_MIN(b->gathered_end, b->width) - b->gathered_start;
    if (count > 0)
        blend_run(b->painter, b->left + (int32_t)b->gathered_start, b->y, (int32_t)count, b->gathered, 0);
    b->gathered_start = b->gathered_end;
}

INLINE void gather(brush *b, ptrdiff_t x, vu share) {
    if (x != b->gathered_end || x - b->gathered_start == RUN) {
        blend_gathered(b);
        b->gathered_start = x;
    }
    vi_store(b->gathered + (x - b->gathered_start), (vi)alpha_of_share(share));
    b->gathered_end = x + LANES;
}

/* A vector of cells that starts within the row. Returns the sum so far, in every lane. Past the shape's
 * width the sums are 0 again, so only the image's own end needs care. */
INLINE vu paint_vector(brush *b, int32_t *cells, ptrdiff_t x, vu carry, bool plain, spf_rule rule) {
    vu own = vu_running_sum((vu)vi_load(cells + x)), sums = own + carry;
    vi_store(cells + x, vi_all(0));
    vu coverage = fold(b, sums, rule);
    if (!plain) {
        b->seen |= (vu)vi_keep(mask_first((int32_t)(b->width - x)), (vi)coverage);
        gather(b, x, share_of(coverage, b->alpha));
    } else if (__builtin_expect(x + LANES <= b->room, 1)) {
        b->seen |= coverage;
        __builtin_prefetch(b->pixels + 4 * x + b->ahead, 1);
        finish_waiting(b); b->waiting_pixels = b->pixels + 4 * x; b->waiting_coverage = coverage;
    } else {
        b->seen |= (vu)vi_keep(mask_first((int32_t)(b->room - x)), (vi)coverage);
        mix_some(b->pixels + 4 * x, b->opaque, both_halves(share_of(coverage, b->alpha)),
                 (int32_t)(b->room - x));
    }
    return carry + (vu)vi_last_everywhere((vi)own);
}

/* Pixels that no edge passes. */
INLINE void paint_between(brush *b, ptrdiff_t x, ptrdiff_t end, vu carry, bool plain, spf_rule rule) {
    if (!carry[0])
        return;
    vu coverage = fold(b, carry, rule), share = share_of(coverage, b->alpha);
    b->seen |= coverage;
    if (share[0] < LEAST_SHARE)
        return;
    if (plain) {
        mix_span(b->pixels + 4 * x, b->opaque, share, (int32_t)(end - x));
    } else if (end - x > RUN / 2) {
        blend_span(b->painter, b->left + (int32_t)x, b->y, (int32_t)(end - x), alpha_of_share(share)[0]);
    } else {
        for (; x < end; x += LANES)
            gather(b, x, share);
    }
}

INLINE void paint_whole_row(brush *b, int32_t *cells, vu carry, bool plain, spf_rule rule) {
    ptrdiff_t x = 0;
    do {
        carry = paint_vector(b, cells, x, carry, plain, rule);
        x += LANES;
    } while (x < b->width);
}

INLINE void paint_marked_row(brush *b, int32_t *cells, const uint8_t *marks, vu carry, bool plain,
                             spf_rule rule) {
    const ptrdiff_t blocks = (b->width + BLOCK - 1) / BLOCK;
    ptrdiff_t x = 0;
    for (ptrdiff_t first = 0; first < blocks; first += (ptrdiff_t)VECTOR_BYTES) {
        uint64_t bits = vb_top_bits((vb)vi_load(marks + first));
        if (blocks - first < (ptrdiff_t)VECTOR_BYTES)
            bits &= ((uint64_t)1 << (blocks - first)) - 1;
        /* Painting across a short gap costs less than the branch that would skip it. */
        bits |= ((bits << 1 | bits << 2) & bits >> 1) | (bits << 1 & bits >> 2);
        for (; bits; bits &= bits - 1) {
            ptrdiff_t start = (first + __builtin_ctzll(bits)) * BLOCK;
            if (start > x)
                paint_between(b, x, start, carry, plain, rule);
            for (x = start; x < start + BLOCK && (BLOCK == LANES || x < b->width); x += LANES)
                carry = paint_vector(b, cells, x, carry, plain, rule);
        }
    }
    if (x < b->width)
        paint_between(b, x, b->width, carry, plain, rule);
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

INLINE bool paint_rows(const spf_painter *painter, const spf_cells *from, bool plain, spf_rule rule,
                       bool marked) {
    const spf_cells c = *from;
    const spf_image *image = painter->image;
    const ptrdiff_t stride = image->stride;
    _Alignas(64) uint32_t gathered[RUN];
    _Alignas(64) uint8_t nowhere[VECTOR_BYTES] = {0};
 brush b = {.painter = painter,
               .opaque = opaque_channels(painter->color),
               .extra_bits = (vu)vi_all(c.shift - SHARE_BITS),
               .alpha = painter->color.a,
               .width = c.window.width,
               .room = image->x + image->width - c.window.x,
               .left = c.window.x,
               .y = c.window.y,
               .ahead = ROWS_FETCHED_AHEAD * stride,
               .waiting_pixels = nowhere, .gathered = gathered};
    uint8_t *corner = spf_image_row(image, b.y) + (plain ? 4 * (size_t)(b.left - image->x) : 0);
    for (ptrdiff_t row = 0; row < c.window.height; row++, b.y++) {
        size_t at = (size_t)(c.lead + row * c.stride);
        b.pixels = corner + row * stride;
        vu carry = __builtin_expect(c.lead, 0) ? take_lead(c.cells + at) : (vu){0};
        if (marked)
            paint_marked_row(&b, c.cells + at, c.marks + at / BLOCK, carry, plain, rule);
        else
            paint_whole_row(&b, c.cells + at, carry, plain, rule);
        memset(c.cells + at + b.width, 0, SPF_CELL_SPILL * sizeof *c.cells);
        if (!plain) {
            blend_gathered(&b);
            b.gathered_start = b.gathered_end = 0;
        }
    }
    if (plain) finish_waiting(&b);
 if (marked) memset(c.marks, 0, ((size_t)c.stride * (size_t)c.window.height + SPF_MOST_LANES) / BLOCK);
    /* Less than this may be what rounding left over, and it changes no pixel. */
    return mask_bits(vi_less((vi)b.seen, vi_all(LEAST_SHARE / 4))) != ALL_LANES;
}

static bool paint_cells(const spf_painter *painter, const spf_cells *cells, spf_rule rule) {
    if (!is_plain(painter))
        return paint_rows(painter, cells, false, rule, cells->marks != NULL);
    if (cells->marks)
        return rule == SPF_NONZERO ? paint_rows(painter, cells, true, SPF_NONZERO, true)
                                   : paint_rows(painter, cells, true, SPF_EVENODD, true);
    return rule == SPF_NONZERO ? paint_rows(painter, cells, true, SPF_NONZERO, false)
                               : paint_rows(painter, cells, true, SPF_EVENODD, false);
}

SPF_DEFINE_KERNELS(spf_paint_kernels) = {paint_cells, paint_spans};
