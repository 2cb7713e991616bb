#include "peer.hpp"

#include <opencv2/imgproc.hpp>
#include <vector>

namespace {

/* fillPoly takes fixed-point vertices with pixel centres at whole numbers, and knows only even-odd. */
class OpenCv {
  public:
    explicit OpenCv(engine_setup setup)
        : drawing(*setup.drawing),
          mask(setup.canvas.height, setup.canvas.width, CV_8UC1, setup.canvas.pixels, setup.canvas.stride) {
        points.reserve(drawing.point_count); /* So that `rings` can point into it. */
        for (size_t i = 0; i < drawing.count; i++) {
            first_rings.push_back(rings.size());
            trace(
                drawing.shapes[i],
                [&](spf_point at, bool starts) {
                    points.emplace_back(fixed(at.x), fixed(at.y));
                    if (starts)
                        rings.push_back(&points.back());
                },
                [&] { sizes.push_back(static_cast<int>(&points.back() - rings.back() + 1)); });
        }
        first_rings.push_back(rings.size());
    }

    void draw(size_t first, size_t count) {
        for (size_t i = first; i < first + count; i++) {
            size_t ring = first_rings[i];
            cv::fillPoly(mask, rings.data() + ring, sizes.data() + ring,
                         static_cast<int>(first_rings[i + 1] - ring), mask_value(drawing.paints[i].color),
                         cv::LINE_8, fraction_bits);
        }
    }

    static const char *version() { return CV_VERSION; }

  private:
    static constexpr int fraction_bits = 8;

    static int fixed(double value) { return cvRound((value - 0.5) * (1 << fraction_bits)); }

    const scene &drawing;
    cv::Mat mask;
    std::vector<cv::Point> points;
    std::vector<const cv::Point *> rings;
    std::vector<int> sizes;
    std::vector<size_t> first_rings;
};

} // namespace

const engine opencv_engine = make_engine<OpenCv>("opencv", SPF_UINT8, false, 1);
