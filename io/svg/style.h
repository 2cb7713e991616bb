/* An element with its computed style. */
#ifndef IO_SVG_STYLE_H
#define IO_SVG_STYLE_H

#include "io/svg/sheet.h"
#include "io/svg/values.h"

/* All that is needed to style an element. */
typedef struct svg_document {
    svg_tree tree;
    svg_sheet sheet;
    svg_report report;
    io_pool variables;
    bool css_geometry; /* The document does not declare itself older than SVG 2. */
    spf_point page;
    double root_font_size;
} svg_document;

/* What a url() leads to, besides a node or SVG_NO_NODE. */
#define SVG_OUTSIDE (SVG_NO_NODE - 1)  /* Another file. */
#define SVG_FUNCTION (SVG_NO_NODE - 2) /* Not a url() at all, but such as blur(). */

typedef enum svg_paint_kind {
    PAINT_NONE,
    PAINT_COLOR,
    PAINT_CURRENT,
    PAINT_CONTEXT_FILL,
    PAINT_CONTEXT_STROKE
} svg_paint_kind;

typedef struct svg_paint {
    svg_index server; /* If it can be used, the rest is not. */
    svg_paint_kind kind;
    spf_color color;
} svg_paint;

typedef struct svg_dashes {
    const char *lengths; /* A valid list, or NULL. */
    double font_size;    /* Where it was declared. */
} svg_dashes;

typedef struct svg_variable svg_variable;

/* Each int is a position in its property's list of words, in style.c. */
typedef struct svg_inherited {
    svg_paint fill, stroke, color;
    double fill_opacity, stroke_opacity, miter_limit;
    svg_length font_size, stroke_width, dash_offset;
    svg_dashes dashes;
    int fill_rule, clip_rule, cap, join, visibility, rendering, interpolation;
    bool stroke_first;
    svg_index markers[3];
    const svg_variable *variables;
} svg_inherited;

typedef struct svg_own {
    double opacity, stop_opacity;
    svg_paint stop_color, background;
    svg_index clip, mask, filter;
    const char *transform; /* Valid, or NULL. */
    svg_length origin[2];
    int overflow, transform_box, vector_effect;
    bool has_origin, hidden, blends, moves, follows_path;
} svg_own;

/* The first word of each list that is not the default's kind. */
enum {
    FIRST_INVISIBLE = 1,
    FIRST_CRISP = 2,
    FIRST_CLIPPING = 2,
    LINEAR_RGB = 2,
    FILL_BOX = 1,
    STROKE_BOX = 3,
    NON_SCALING_STROKE = 1
};

typedef struct svg_style {
    svg_inherited inherited;
    svg_own own;
} svg_style;

typedef struct svg_element {
    svg_index node;
    svg_tag tag;
    size_t line;
    svg_style style;
    const char *unsupported; /* A feature that its style needs, or NULL. */
    const char *values[NAME_COUNT - FIRST_GEOMETRY];
} svg_element;

/* The value of a name from FIRST_GEOMETRY on, or NULL. */
static inline const char *svg_value(const svg_element *element, svg_name name) {
    return element->values[name - FIRST_GEOMETRY];
}

static inline svg_scales svg_scales_of(const svg_document *document, const svg_style *style,
                                       spf_point viewport) {
    return (svg_scales){viewport, document->page, style->inherited.font_size.value, document->root_font_size};
}

/* Styles a node below `parent`, or with none above it if that is NULL. */
bool svg_element_open(svg_document *document, svg_index node, const svg_style *parent, svg_element *element);

/* Styles a node below its own ancestors, as what is referred to must be. */
bool svg_element_open_in_place(svg_document *document, svg_index node, svg_element *element);

/* Follows an href, which may be NULL. */
svg_index svg_follow(svg_document *document, const char *href);

/* TAG_OTHER for what is not a node. */
static inline svg_tag svg_tag_at(const svg_document *document, svg_index node) {
    return node < document->tree.nodes.count ? (svg_tag)document->tree.nodes.items[node].tag : TAG_OTHER;
}

#endif
