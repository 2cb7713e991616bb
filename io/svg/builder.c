#include "io/svg/builder.h"

#include <math.h>
#include <stdlib.h>

double svg_length_value(const svg_builder *builder, const svg_element *element, const svg_frame *frame,
                        svg_name name, svg_axis axis, double fallback) {
    svg_length length;
    if (!svg_value(element, name) || !svg_parse_length(svg_value(element, name), &length))
        return fallback;
    svg_scales scales = svg_scales_of(&builder->document, &element->style, frame->viewport);
    return svg_pixels(length, axis, &scales);
}

spf_point svg_viewport_of(svg_builder *builder, svg_index node, const svg_frame *user) {
    const svg_node *nodes = builder->document.tree.nodes.items;
    for (; node != 0 && svg_spend(&builder->document.report, nodes[node].line, 1); node = nodes[node].parent)
        if (nodes[node].tag == TAG_SVG || nodes[node].tag == TAG_SYMBOL)
            return user->viewport;
    return builder->root_viewport;
}

void svg_include_box(const svg_frame *frame, spf_box box) {
    spf_box *all = frame->box;
    for (int corner = 0; corner < 4 && box.min_x <= box.max_x; corner++) {
        spf_point p = {corner & 1 ? box.max_x : box.min_x, corner & 2 ? box.max_y : box.min_y};
        p = spf_transform_point(frame->transform, p);
        *all = (spf_box){fmin(all->min_x, p.x), fmin(all->min_y, p.y), fmax(all->max_x, p.x),
                         fmax(all->max_y, p.y)};
    }
}

void *svg_keep(svg_builder *builder, const void *data, size_t size) {
    void *copy = io_pool_take(&builder->svg->pool, size);
    return svg_allocated(&builder->document.report, copy) ? memcpy(copy, data, size) : NULL;
}

void **svg_cache_slot(svg_builder *builder, svg_index node) {
    if (!builder->cache)
        builder->cache = calloc(builder->document.tree.nodes.count, sizeof *builder->cache);
    return svg_allocated(&builder->document.report, builder->cache) ? &builder->cache[node] : NULL;
}

spf_transform svg_own_transform(const svg_document *document, const svg_style *style, spf_box reference) {
    spf_point size = {reference.max_x - reference.min_x, reference.max_y - reference.min_y};
    svg_scales scales = svg_scales_of(document, style, size);
    spf_transform transform = spf_transform_identity();
    svg_parse_transform(style->own.transform, &scales, &transform);
    double x = reference.min_x + svg_pixels(style->own.origin[0], AXIS_X, &scales);
    double y = reference.min_y + svg_pixels(style->own.origin[1], AXIS_Y, &scales);
    return spf_transform_then(spf_transform_then(svg_translation(-x, -y), transform), svg_translation(x, y));
}
