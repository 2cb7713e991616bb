/* Lines, walked along their longer axis. Here x is that axis, whichever it is in the image. */
#include "mesh/line.h"

#include "mesh/blend.h"
#include "mesh/view.h"

typedef struct walk {
    const spf_plotter *plotter;
    bool steep;
    spf_window window;
    spf_point from, to;  /* From left to right, and cut at the guard. */
    double first, width; /* Of the line as it was given, along x. */
} walk;

static bool is_hidden(const walk *line, double x) {
    double share = line->width != 0 ? (x - line->first) / line->width : 0;
    return line->plotter->hides && line->plotter->hides(line->plotter->user, share < 0   ? 0
                                                                             : share < 1 ? share
                                                                                         : 1);
}

static void plot(const walk *line, int32_t x, int32_t y, double coverage) {
    spf_color color = line->plotter->color;
    float alpha = (float)coverage * color.a / 255;
    spf_blend_pixel(spf_picture_pixel(&line->plotter->image, line->steep ? y : x, line->steep ? x : y),
                    (float[4]){alpha * color.r, alpha * color.g, alpha * color.b, alpha * 255});
}

static void walk_sharp(const walk *line) {
    spf_window window = line->window;
    int64_t x0 = (int64_t)floor(line->from.x), y0 = (int64_t)floor(line->from.y);
    int64_t x1 = (int64_t)floor(line->to.x), y1 = (int64_t)floor(line->to.y);
    int64_t run = x1 > x0 ? x1 - x0 : 1, rise = y1 < y0 ? y0 - y1 : y1 - y0, step = y1 < y0 ? -1 : 1;
    int64_t x = x0 > window.x ? x0 : window.x;
    /* The state that the loop would have by the window's edge. */
    __int128 progress = (__int128)2 * rise * (x - x0) + run;
    int64_t y = y0 + step * (int64_t)(progress / (2 * run)), error = (int64_t)(progress % (2 * run));
    for (; x <= x1 && x < window.x + window.width; x++) {
        if (y >= window.y && y < window.y + window.height && !is_hidden(line, (double)x + 0.5))
            plot(line, (int32_t)x, (int32_t)y, 1);
        for (error += 2 * rise; error >= 2 * run; error -= 2 * run)
            y += step;
    }
}

/* Each column gets the line's area there, shared among the pixels that its thickness reaches. */
static void walk_smooth(const walk *line) {
    spf_point from = line->from, to = line->to;
    if (to.x == from.x)
        return;
    double slope = (to.y - from.y) / (to.x - from.x), reach = sqrt(1 + slope * slope) / 2;
    spf_pixel_range columns = spf_pixels_reached(from.x, to.x, line->window.x, line->window.width);
    for (int32_t x = columns.first; x < columns.end; x++) {
        double length = spf_pixel_overlap(from.x, to.x, x), middle = (from.x > x ? from.x : x) + length / 2;
        double centre = from.y + slope * (middle - from.x), top = centre - reach, bottom = centre + reach;
        spf_pixel_range rows = spf_pixels_reached(top, bottom, line->window.y, line->window.height);
        if (rows.first == rows.end || is_hidden(line, middle))
            continue;
        for (int32_t y = rows.first; y < rows.end; y++)
            plot(line, x, y, length * spf_pixel_overlap(top, bottom, y));
    }
}

/* Where the line meets x = 0. Far ends cancel, so the products are kept whole. */
static double intercept(spf_point from, spf_point to) {
    int exponent;
    frexp(fmax(fabs(from.x), fabs(to.x)), &exponent);
    double left = ldexp(from.x, -exponent - 1), right = ldexp(to.x, -exponent - 1), product = left * to.y;
    return (fma(right, from.y, -product) - fma(left, to.y, -product)) / (right - left);
}

/* False if nothing is left near any window. */
static bool cut_at_guard(spf_point *from, spf_point *to) {
    if (to->x < -SPF_GUARD || from->x > SPF_GUARD)
        return false;
    if (from->x < -SPF_GUARD || to->x > SPF_GUARD) {
        double slope = (to->y / 2 - from->y / 2) / (to->x / 2 - from->x / 2), middle = intercept(*from, *to);
        if (from->x < -SPF_GUARD)
            *from = (spf_point){-SPF_GUARD, middle - slope * SPF_GUARD};
        if (to->x > SPF_GUARD)
            *to = (spf_point){SPF_GUARD, middle + slope * SPF_GUARD};
    }
    return fabs(from->y) < 4 * SPF_GUARD && fabs(to->y) < 4 * SPF_GUARD;
}

static double half_distance(spf_line_style style, double a, double b) {
    return style == SPF_LINE_SHARP ? fabs(floor(a) / 2 - floor(b) / 2) : fabs(a / 2 - b / 2);
}

void spf_plot_line(const spf_plotter *plotter, spf_point from, spf_point to) {
    spf_window window = spf_image_window(&plotter->image);
    bool steep = half_distance(plotter->style, from.y, to.y) > half_distance(plotter->style, from.x, to.x);
    if (steep) {
        from = (spf_point){from.y, from.x};
        to = (spf_point){to.y, to.x};
        window = (spf_window){window.y, window.x, window.height, window.width};
    }
    bool forward = from.x <= to.x;
    walk line = {plotter, steep, window, forward ? from : to, forward ? to : from, from.x, to.x - from.x};
    if (cut_at_guard(&line.from, &line.to))
        (plotter->style == SPF_LINE_SHARP ? walk_sharp : walk_smooth)(&line);
}

spf_status spf_draw_line(spf_image image, spf_point from, spf_point to, spf_color color,
                         spf_line_style style) {
    SPF_TRY(spf_picture_check(&image));
    if ((unsigned)style > SPF_LINE_SHARP)
        return SPF_ERROR_ARGUMENT;
    if (!isfinite(from.x) || !isfinite(from.y) || !isfinite(to.x) || !isfinite(to.y))
        return SPF_ERROR_NOT_FINITE;
    spf_plot_line(&(spf_plotter){image, color, style}, from, to);
    return SPF_OK;
}
