/* Clipper2 works in integers. It is asked for a tree, so that it too puts each hole in its shell. */
#include "engine.h"

#ifdef HAVE_CLIPPER2

#include "support/scene.h"

#include <clipper2/clipper.h>

namespace {

using namespace Clipper2Lib;

constexpr double scale = 1e9;

struct Batch {
    std::vector<Paths64> shapes;
    Paths64 all; /* With shells all one way and holes the other, for the nonzero rule. */
};

void *load(const spf_shape *shapes, size_t count) {
    auto *batch = new Batch{std::vector<Paths64>(count), {}};
    for (size_t i = 0; i < count; i++) {
        for (size_t ring = 0; ring < shapes[i].ring_count; ring++) {
            size_t size;
            const spf_point *points = ring_points(&shapes[i], ring, &size);
            Path64 &path = batch->shapes[i].emplace_back();
            for (size_t j = 0; j < size; j++)
                path.emplace_back(points[j].x * scale, points[j].y * scale);
        }
        for (const Path64 &path : Union(batch->shapes[i], FillRule::EvenOdd))
            batch->all.push_back(path);
    }
    return batch;
}

void unload(void *loaded) {
    delete static_cast<Batch *>(loaded);
}

void clip(ClipType type, FillRule rule, const Paths64 &a, const Paths64 &b, double *check) {
    PolyTree64 tree;
    BooleanOp(type, rule, a, b, tree);
    if (check)
        *check += tree.Area() / scale / scale;
}

void combine(void *loaded, spf_operation operation, size_t a, size_t b, double *check) {
    const ClipType types[] = {ClipType::Intersection, ClipType::Union, ClipType::Difference, ClipType::Xor};
    const auto &shapes = static_cast<Batch *>(loaded)->shapes;
    clip(types[operation], FillRule::EvenOdd, shapes[a], shapes[b], check);
}

void unite(void *loaded, double *check) {
    clip(ClipType::Union, FillRule::NonZero, static_cast<Batch *>(loaded)->all, {}, check);
}

} // namespace

const engine clipper2_engine = {"Clipper2", load, unload, combine, unite};

#else

const engine clipper2_engine = {"Clipper2"};

#endif
