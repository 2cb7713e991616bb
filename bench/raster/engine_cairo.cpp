#include "peer.hpp"

#include <cairo.h>
#include <memory>
#include <vector>

namespace {

template <class Type> using Owned = std::unique_ptr<Type, void (*)(Type *)>;

class Cairo {
  public:
    explicit Cairo(engine_setup setup)
        : drawing(*setup.drawing),
          surface(cairo_image_surface_create_for_data(
                      static_cast<unsigned char *>(setup.canvas.pixels), CAIRO_FORMAT_ARGB32,
                      setup.canvas.width, setup.canvas.height, static_cast<int>(setup.canvas.stride)),
                  cairo_surface_destroy),
          context(cairo_create(surface.get()), cairo_destroy) {
        cairo_t *pen = context.get();
        for (size_t i = 0; i < drawing.count; i++) {
            trace(
                drawing.shapes[i],
                [&](spf_point at, bool starts) { (starts ? cairo_move_to : cairo_line_to)(pen, at.x, at.y); },
                [&] { cairo_close_path(pen); });
            paths.emplace_back(cairo_copy_path(pen), cairo_path_destroy);
            cairo_new_path(pen);
        }
    }

    void draw(size_t first, size_t count) {
        cairo_t *pen = context.get();
        cairo_surface_mark_dirty(surface.get());
        for (size_t i = first; i < first + count; i++) {
            spf_color color = drawing.paints[i].color;
            cairo_set_source_rgba(pen, color.r / 255.0, color.g / 255.0, color.b / 255.0, color.a / 255.0);
            cairo_set_fill_rule(pen, drawing.shapes[i].rule == SPF_NONZERO ? CAIRO_FILL_RULE_WINDING
                                                                           : CAIRO_FILL_RULE_EVEN_ODD);
            cairo_append_path(pen, paths[i].get());
            cairo_fill(pen);
        }
        cairo_surface_flush(surface.get());
    }

    static const char *version() { return cairo_version_string(); }

  private:
    const scene &drawing;
    Owned<cairo_surface_t> surface;
    Owned<cairo_t> context;
    std::vector<Owned<cairo_path_t>> paths;
};

} // namespace

const engine cairo_engine = make_engine<Cairo>("cairo", SPF_RGBA8, false, 1);
