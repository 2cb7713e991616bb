#include "peer.hpp"

#include <agg_path_storage.h>
#include <agg_pixfmt_rgba.h>
#include <agg_rasterizer_scanline_aa.h>
#include <agg_renderer_scanline.h>
#include <agg_scanline_p.h>
#include <vector>

namespace {

class Agg {
  public:
    explicit Agg(engine_setup setup)
        : drawing(*setup.drawing), buffer(static_cast<agg::int8u *>(setup.canvas.pixels), setup.canvas.width,
                                          setup.canvas.height, static_cast<int>(setup.canvas.stride)),
          pixels(buffer), renderer(pixels) {
        rasterizer.clip_box(0, 0, setup.canvas.width, setup.canvas.height);
        for (size_t i = 0; i < drawing.count; i++) {
            starts.push_back(paths.start_new_path());
            trace(
                drawing.shapes[i],
                [&](spf_point at, bool first) {
                    first ? paths.move_to(at.x, at.y) : paths.line_to(at.x, at.y);
                },
                [&] { paths.close_polygon(); });
        }
    }

    void draw(size_t first, size_t count) {
        for (size_t i = first; i < first + count; i++) {
            spf_color color = drawing.paints[i].color;
            rasterizer.reset();
            rasterizer.filling_rule(drawing.shapes[i].rule == SPF_NONZERO ? agg::fill_non_zero
                                                                          : agg::fill_even_odd);
            if (drawing.shapes[i].point_count > 0)
                rasterizer.add_path(paths, starts[i]);
            agg::render_scanlines_aa_solid(rasterizer, scanline, renderer,
                                           agg::rgba8(color.r, color.g, color.b, color.a).premultiply());
        }
    }

    static constexpr std::nullptr_t version = nullptr;

  private:
    const scene &drawing;
    agg::rendering_buffer buffer;
    agg::pixfmt_rgba32_pre pixels;
    agg::renderer_base<agg::pixfmt_rgba32_pre> renderer;
    agg::rasterizer_scanline_aa<> rasterizer;
    agg::scanline_p8 scanline;
    agg::path_storage paths;
    std::vector<unsigned> starts;
};

} // namespace

const engine agg_engine = make_engine<Agg>("agg", SPF_RGBA8, false, 1);
