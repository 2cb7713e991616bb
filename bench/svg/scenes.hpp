/* Seeded scenes of strokes and of gradient fills, on a square canvas. */
#ifndef BENCH_SVG_SCENES_HPP
#define BENCH_SVG_SCENES_HPP

#include <spanfill/spanfill.h>

#include <string>
#include <vector>

constexpr int SIDE = 1024;

struct Figure {
    std::vector<uint8_t> verbs;
    std::vector<spf_point> points;
    spf_color color;
    spf_gradient gradient;
    std::vector<spf_stop> stops; /* Empty for a plain colour. */

    spf_path path() const { return {verbs.data(), verbs.size(), points.data(), points.size()}; }
};

struct Scene {
    std::string name;
    spf_stroke stroke; /* With a width of 0, the figures are filled. */
    std::vector<Figure> figures;
};

std::vector<Scene> stroke_scenes();
std::vector<Scene> gradient_scenes();

#endif
