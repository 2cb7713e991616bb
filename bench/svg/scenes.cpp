#include "scenes.hpp"

#include "support/measure.h"
#include "support/random.h"

#include <cmath>
#include <functional>

namespace {

/* Draws a figure within a box. */
using Tracer = std::function<void(spf_pen *, rng *, spf_box)>;

spf_point point_in(rng *random, spf_box box) {
    return {rng_real(random, box.min_x, box.max_x), rng_real(random, box.min_y, box.max_y)};
}

spf_color random_color(rng *random, bool opaque) {
    uint64_t bits = rng_next(random);
    return {uint8_t(bits), uint8_t(bits >> 8), uint8_t(bits >> 16),
            uint8_t(opaque ? 255 : 64 + (bits >> 57))};
}

void rectangle(spf_pen *pen, rng *, spf_box box) {
    spf_pen_rectangle(pen, box, {0, 0});
}

void rounded(spf_pen *pen, rng *, spf_box box) {
    double radius = (box.max_x - box.min_x) / 5;
    spf_pen_rectangle(pen, box, {radius, radius});
}

void circle(spf_pen *pen, rng *, spf_box box) {
    double radius = (box.max_x - box.min_x) / 2;
    spf_pen_ellipse(pen, {box.min_x + radius, box.min_y + radius}, {radius, radius});
}

void curve(spf_pen *pen, rng *random, spf_box box) {
    spf_point p[] = {point_in(random, box), point_in(random, box), point_in(random, box),
                     point_in(random, box)};
    spf_pen_move(pen, p[0]);
    spf_pen_cubic(pen, p[1], p[2], p[3]);
}

void tangle(spf_pen *pen, rng *random, spf_box box) {
    for (int i = 0; i < 10; i++)
        (i ? spf_pen_line : spf_pen_move)(pen, point_in(random, box));
    spf_pen_close(pen);
}

void chart(spf_pen *pen, rng *random, spf_box box) {
    spf_point at = {box.min_x, point_in(random, box).y};
    for (spf_pen_move(pen, at); at.x < box.max_x; spf_pen_line(pen, at))
        at = {at.x + 3, at.y + rng_real(random, -8, 8)};
}

Scene make_scene(const std::string &name, const Tracer &trace, int count, double size, spf_stroke stroke) {
    Scene scene{name, stroke, {}};
    rng random{1};
    spf_pen *pen;
    require_ok(spf_pen_create(nullptr, &pen), "pen");
    for (int i = 0; i < count; i++) {
        spf_point corner = point_in(&random, {0, 0, SIDE - size, SIDE - size});
        spf_pen_clear(pen);
        trace(pen, &random, {corner.x, corner.y, corner.x + size, corner.y + size});
        spf_path path;
        require_ok(spf_pen_path(pen, &path), "path");
        scene.figures.push_back({{path.verbs, path.verbs + path.verb_count},
                                 {path.points, path.points + path.point_count},
                                 random_color(&random, false)});
    }
    spf_pen_destroy(pen);
    return scene;
}

void add_gradient(Figure &figure, rng *random, const std::string &kind, bool opaque) {
    spf_box box = spf_path_box(figure.path(), nullptr);
    double radius = (box.max_x - box.min_x) / 2;
    spf_point middle = {box.min_x + radius, box.min_y + radius};
    figure.color.a = 255;
    figure.stops = {{0, random_color(random, opaque)},
                    {0.5, random_color(random, opaque)},
                    {1, random_color(random, opaque)}};
    if (kind == "linear")
        figure.gradient = {SPF_LINEAR, SPF_PAD, {box.min_x, box.min_y}, {box.max_x, box.max_y}};
    else if (kind == "radial")
        figure.gradient = {SPF_RADIAL, SPF_PAD, middle, middle, 0, radius};
    else
        figure.gradient = {SPF_RADIAL, SPF_REFLECT, {middle.x - radius / 4, middle.y}, middle, 0, radius / 2};
}

} // namespace

std::vector<Scene> stroke_scenes() {
    spf_stroke thin = {2}, round = {2, SPF_CAP_ROUND, SPF_JOIN_ROUND},
               wide = {12, SPF_CAP_ROUND, SPF_JOIN_ROUND};
    return {make_scene("rectangles", rectangle, 2000, 64, thin),
            make_scene("rounded", rounded, 2000, 64, thin),
            make_scene("small_circles", circle, 4000, 16, thin),
            make_scene("large_circles", circle, 500, 256, wide),
            make_scene("curves", curve, 2000, 128, round),
            make_scene("wide_curves", curve, 1000, 256, wide),
            make_scene("tangles", tangle, 1000, 128, thin),
            make_scene("charts", chart, 50, 1000, round)};
}

std::vector<Scene> gradient_scenes() {
    std::vector<Scene> scenes;
    for (const char *kind : {"linear", "radial", "focal"})
        for (int size : {32, 256, 1000}) {
            /* Each kind and each size meets both opaque and translucent stops. */
            bool opaque = scenes.size() % 2 == 0;
            std::string name = kind + ("_" + std::to_string(size)) + (opaque ? "" : "_alpha");
            scenes.push_back(make_scene(name, rounded, 10 + 2000000 / (size * size), size, {}));
            rng random{2};
            for (Figure &figure : scenes.back().figures)
                add_gradient(figure, &random, kind, opaque);
        }
    return scenes;
}
