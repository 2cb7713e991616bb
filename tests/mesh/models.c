#include "mesh/models.h"

#include <math.h>
#include <stdlib.h>

spf_mesh make_torus(int around, int through) {
    size_t count = (size_t)around * through;
    spf_vec3 *vertices = must_allocate(count, sizeof *vertices);
    uint32_t *corners = must_allocate(4 * count, sizeof *corners);
    size_t *ends = must_allocate(count, sizeof *ends);
    for (size_t at = 0; at < count; at++) {
        int i = (int)at / through, k = (int)at % through;
        double a = 2 * M_PI * i / around, b = 2 * M_PI * k / through, tube = 0.3 + 0.05 * sin(5 * a + 2 * b);
        vertices[at] =
            (spf_vec3){(0.7 + tube * cos(b)) * cos(a), (0.7 + tube * cos(b)) * sin(a), tube * sin(b)};
        for (int corner = 0; corner < 4; corner++)
            corners[4 * at + corner] =
                (i + (corner == 1 || corner == 2)) % around * through + (k + (corner >= 2)) % through;
        ends[at] = 4 * (at + 1);
    }
    return (spf_mesh){vertices, count, corners, 4 * count, ends, count};
}

void free_mesh(spf_mesh mesh) {
    free((void *)mesh.vertices);
    free((void *)mesh.corners);
    free((void *)mesh.face_ends);
}

spf_image new_image(spf_format format, spf_window window) {
    spf_image image = {NULL, window.width, window.height, format, 0, window.x, window.y};
    image.pixels = must_allocate(area_of(image), 4);
    for (size_t i = 0; format == SPF_FLOAT32 && i < area_of(image); i++)
        ((float *)image.pixels)[i] = INFINITY;
    return image;
}

void assert_crop_equal(spf_image part, spf_image whole) {
    for (size_t row = 0; row < (size_t)part.height; row++)
        assert_memory_equal((uint32_t *)part.pixels + row * part.width,
                            (uint32_t *)whole.pixels + (row + (part.y - whole.y)) * whole.width +
                                (part.x - whole.x),
                            (size_t)4 * part.width);
}

spf_matrix random_turn(rng *random, double scale) {
    double x = rng_real(random, 0, 7), y = rng_real(random, 0, 7), z = rng_real(random, 0, 7);
    return spf_matrix_then(spf_matrix_rotation(x, y, z), spf_matrix_scaling(scale, scale, scale));
}
