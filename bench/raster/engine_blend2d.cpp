#include "peer.hpp"

#include <blend2d/blend2d.h>
#include <string>
#include <vector>

namespace {

/* Mode 0 draws each shape at once. Mode 1 queues them and draws by bands, still on the calling thread. */
class Blend2d {
  public:
    explicit Blend2d(engine_setup setup) : drawing(*setup.drawing), paths(drawing.count) {
        image.create_from_data(setup.canvas.width, setup.canvas.height, BL_FORMAT_PRGB32, setup.canvas.pixels,
                               setup.canvas.stride);
        BLContextCreateInfo options{};
        options.thread_count = setup.threads > 1 ? setup.threads : setup.mode;
        context.begin(image, options);
        for (size_t i = 0; i < drawing.count; i++) {
            BLPath &path = paths[i];
            trace(
                drawing.shapes[i],
                [&](spf_point at, bool starts) {
                    starts ? path.move_to(at.x, at.y) : path.line_to(at.x, at.y);
                },
                [&] { path.close(); });
        }
    }

    void draw(size_t first, size_t count) {
        for (size_t i = first; i < first + count; i++) {
            spf_color color = drawing.paints[i].color;
            context.set_fill_rule(drawing.shapes[i].rule == SPF_NONZERO ? BL_FILL_RULE_NON_ZERO
                                                                        : BL_FILL_RULE_EVEN_ODD);
            context.fill_path(paths[i], BLRgba32(color.r, color.g, color.b, color.a));
        }
        context.flush(BL_CONTEXT_FLUSH_SYNC);
    }

    static const char *version() {
        BLRuntimeBuildInfo build{};
        BLRuntime::query_build_info(&build);
        static const std::string text = std::to_string(build.major_version) + "." +
                                        std::to_string(build.minor_version) + "." +
                                        std::to_string(build.patch_version);
        return text.c_str();
    }

  private:
    const scene &drawing;
    std::vector<BLPath> paths;
    BLImage image;
    BLContext context;
};

} // namespace

const engine blend2d_engine = make_engine<Blend2d>("blend2d", SPF_RGBA8, true, 2);
