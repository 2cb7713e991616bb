/* Strokes and gradient fills against Blend2D, from paths to pixels on one thread.
 * Arguments, if any, name the scenes to run. */
#include "scenes.hpp"
#include "support/measure.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#ifdef HAVE_BLEND2D
#include <blend2d/blend2d.h>
#endif

namespace {

using Canvas = std::vector<uint8_t>;

/* Leaves one frame on the canvas. */
template <typename Frame> double time_frames(Canvas &canvas, Frame frame) {
    double ms = least_ms({[](void *user) { (*static_cast<Frame *>(user))(); }, nullptr, &frame, 20});
    std::fill(canvas.begin(), canvas.end(), 0);
    frame();
    return ms;
}

double time_spanfill(const Scene &scene, spf_antialias antialias, Canvas &canvas) {
    spf_context *context;
    spf_outlines *outlines;
    require_ok(spf_context_create(nullptr, &context), "context");
    require_ok(spf_outlines_create(context, &outlines), "outlines");
    std::vector<spf_gradient> gradients(scene.figures.size());
    std::vector<spf_paint> paints;
    for (const Figure &figure : scene.figures) {
        spf_gradient &gradient = gradients[paints.size()] = figure.gradient;
        gradient.stops = figure.stops.data();
        gradient.stop_count = figure.stops.size();
        paints.push_back({figure.color, figure.stops.empty() ? nullptr : &gradient});
    }
    double ms = time_frames(canvas, [&] {
        spf_outlines_clear(outlines);
        for (const Figure &figure : scene.figures)
            require_ok(scene.stroke.width > 0
                           ? spf_outlines_stroke(outlines, figure.path(), &scene.stroke, nullptr)
                           : spf_outlines_fill(outlines, figure.path(), SPF_NONZERO, nullptr),
                       "outline");
        size_t count;
        const spf_shape *shapes = spf_outlines_shapes(outlines, &count);
        spf_draw_options options = {paints.data(), antialias};
        require_ok(spf_draw(context, {canvas.data(), SIDE, SIDE}, shapes, count, &options), "draw");
    });
    spf_outlines_destroy(outlines);
    spf_context_destroy(context);
    return ms;
}

#ifdef HAVE_BLEND2D
/* Red and blue change places, so that its bytes come out in our order. */
BLRgba32 color_of(spf_color color) {
    return BLRgba32(color.b, color.g, color.r, color.a);
}

/* Our scenes' conics are quarter circles. */
BLPath path_of(const Figure &figure) {
    BLPath path;
    const spf_point *p = figure.points.data();
    for (uint8_t verb : figure.verbs) {
        if (verb == SPF_MOVE)
            path.move_to(p->x, p->y);
        else if (verb == SPF_LINE)
            path.line_to(p->x, p->y);
        else if (verb == SPF_CUBIC)
            path.cubic_to(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
        else if (verb == SPF_CONIC)
            path.arc_quadrant_to(p[0].x, p[0].y, p[2].x, p[2].y);
        else
            path.close();
        p += verb == SPF_CLOSE ? 0 : verb <= SPF_LINE ? 1 : 3;
    }
    return path;
}

BLGradient gradient_of(const Figure &figure) {
    const spf_gradient &g = figure.gradient;
    BLExtendMode spread = g.spread == SPF_PAD ? BL_EXTEND_MODE_PAD : BL_EXTEND_MODE_REFLECT;
    BLGradient gradient =
        g.kind == SPF_LINEAR
            ? BLGradient(BLLinearGradientValues(g.start.x, g.start.y, g.end.x, g.end.y), spread)
            : BLGradient(BLRadialGradientValues(g.end.x, g.end.y, g.start.x, g.start.y, g.end_radius),
                         spread);
    for (const spf_stop &stop : figure.stops)
        gradient.add_stop(stop.offset, color_of(stop.color));
    return gradient;
}

/* It keeps its default tolerance, which is four times ours, and its colour tables between frames.
 * It draws at once or, with a thread count of 1, by bands. The better time counts. */
double time_blend2d(const Scene &scene, Canvas &canvas) {
    std::vector<BLPath> paths;
    std::vector<BLGradient> gradients;
    for (const Figure &figure : scene.figures) {
        paths.push_back(path_of(figure));
        gradients.push_back(gradient_of(figure));
    }
    BLImage image;
    image.create_from_data(SIDE, SIDE, BL_FORMAT_PRGB32, canvas.data(), intptr_t{SIDE} * 4);
    double ms = INFINITY;
    for (uint32_t threads : {0, 1}) {
        BLContextCreateInfo options{};
        options.thread_count = threads;
        BLContext context(image, options);
        context.set_stroke_width(scene.stroke.width);
        context.set_stroke_caps(scene.stroke.cap == SPF_CAP_ROUND ? BL_STROKE_CAP_ROUND : BL_STROKE_CAP_BUTT);
        context.set_stroke_join(scene.stroke.join == SPF_JOIN_ROUND ? BL_STROKE_JOIN_ROUND
                                                                    : BL_STROKE_JOIN_MITER_BEVEL);
        ms = std::min(ms, time_frames(canvas, [&] {
                          for (size_t i = 0; i < paths.size(); i++)
                              if (scene.stroke.width > 0)
                                  context.stroke_path(paths[i], color_of(scene.figures[i].color));
                              else
                                  context.fill_path(paths[i], gradients[i]);
                          context.flush(BL_CONTEXT_FLUSH_SYNC);
                      }));
    }
    return ms;
}
#else
double time_blend2d(const Scene &, Canvas &) {
    return NAN;
}
#endif

double mean_difference(const Canvas &a, const Canvas &b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); i++)
        sum += std::abs(a[i] - b[i]);
    return sum / double(a.size());
}

void run(const char *title, const std::vector<Scene> &scenes, const std::vector<std::string> &wanted) {
    std::printf("%-20s %9s %9s %9s %8s %8s %11s\n", title, "exact ms", "fast ms", "Blend2D", "exact", "fast",
                "difference");
    std::vector<double> exact_ratios, fast_ratios;
    Canvas ours(size_t{SIDE} * SIDE * 4), theirs(ours.size());
    for (const Scene &scene : scenes) {
        if (!wanted.empty() && std::find(wanted.begin(), wanted.end(), scene.name) == wanted.end())
            continue;
        /* They take turns, so that a busy moment does not fall on one alone. */
        double fast = NAN, exact = NAN, peer = NAN;
        for (int turn = 0; turn < 5; turn++) {
            fast = std::fmin(fast, time_spanfill(scene, SPF_ANTIALIAS_FAST, ours));
            exact = std::fmin(exact, time_spanfill(scene, SPF_ANTIALIAS_EXACT, ours));
            peer = std::fmin(peer, time_blend2d(scene, theirs));
        }
        exact_ratios.push_back(peer / exact);
        fast_ratios.push_back(peer / fast);
        std::printf("%-20s %9.2f %9.2f %9.2f %7.2fx %7.2fx %11.2f\n", scene.name.c_str(), exact, fast, peer,
                    peer / exact, peer / fast, std::isnan(peer) ? NAN : mean_difference(ours, theirs));
    }
    if (!exact_ratios.empty())
        std::printf("%-50s %7.2fx %7.2fx\n\n", "geometric mean",
                    geometric_mean(exact_ratios.data(), exact_ratios.size()),
                    geometric_mean(fast_ratios.data(), fast_ratios.size()));
}

} // namespace

int main(int count, char **arguments) {
    std::vector<std::string> wanted(arguments + 1, arguments + count);
    run("strokes", stroke_scenes(), wanted);
    run("gradients", gradient_scenes(), wanted);
    return 0;
}
