/* draw_space FILE: writes the native library's raw picture, on white, of some balls and a mesh.
 *
 * The file holds doubles: the picture's side, the focal length, yaw, pitch and two fading depths; a count of
 * balls, each a position, radius and colour; a count of vertices, each a position and normal; a count of
 * corners, and those; and the mesh's colour. */
#include "support/memory.h"

#include <spanfill/spanfill.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *input;

static double next(void) {
    double number;
    if (fread(&number, sizeof number, 1, input) != 1)
        exit(EXIT_FAILURE);
    return number;
}

static spf_vec3 next_vector(void) {
    double x = next(), y = next();
    return (spf_vec3){x, y, next()};
}

static spf_color next_color(void) {
    spf_vec3 rgb = next_vector();
    return (spf_color){(uint8_t)rgb.x, (uint8_t)rgb.y, (uint8_t)rgb.z, 255};
}

static spf_status draw_balls(spf_context *context, spf_image image, const spf_camera *camera) {
    double fade_start = next(), fade_end = next();
    size_t count = (size_t)next();
    spf_sprite *balls = must_allocate(count, sizeof *balls);
    for (size_t i = 0; i < count; i++) {
        balls[i].position = next_vector();
        balls[i].radius = next();
        balls[i].color = next_color();
    }
    spf_status status =
        spf_draw_sprites(context, image, balls, count, camera, &(spf_sprite_options){fade_start, fade_end});
    free(balls);
    return status;
}

static spf_status draw_mesh(spf_context *context, spf_image image, const spf_camera *camera) {
    size_t count = (size_t)next();
    spf_vec3 *vertices = must_allocate(count, sizeof *vertices);
    float *normals = must_allocate(3 * count, sizeof *normals);
    for (size_t i = 0; i < count; i++) {
        vertices[i] = next_vector();
        for (size_t axis = 0; axis < 3; axis++)
            normals[3 * i + axis] = (float)next();
    }
    size_t corner_count = (size_t)next();
    uint32_t *corners = must_allocate(corner_count, sizeof *corners);
    for (size_t i = 0; i < corner_count; i++)
        corners[i] = (uint32_t)next();
    spf_material material = {next_color()};
    spf_mesh mesh = {
        vertices,           count, corners, corner_count, .normals = {normals, count}, .materials = &material,
        .material_count = 1};
    spf_status status = spf_draw_mesh(context, image, &mesh, camera, &(spf_mesh_options){.samples = 2});
    free(vertices);
    free(normals);
    free(corners);
    return status;
}

int main(int argc, char **argv) {
    spf_context *context;
    input = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!input || spf_context_create(NULL, &context) != SPF_OK)
        return EXIT_FAILURE;
    int32_t side = (int32_t)next();
    double focal = next(), yaw = next(), pitch = next();
    spf_matrix turn = spf_matrix_then(spf_matrix_rotation(0, yaw, 0), spf_matrix_rotation(pitch, 0, 0));
    spf_camera camera = {focal, {side / 2.0, side / 2.0}, &turn};
    size_t size = (size_t)4 * side * side;
    spf_image image = {memset(must_allocate(size, 1), 255, size), side, side, SPF_RGBA8};
    bool good = draw_balls(context, image, &camera) == SPF_OK &&
                draw_mesh(context, image, &camera) == SPF_OK && fwrite(image.pixels, 1, size, stdout) == size;
    free(image.pixels);
    spf_context_destroy(context);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
