#include "support/generate.h"

#include "support/random.h"

#include <math.h>
#include <stdio.h>

static const spf_color ink = {32, 64, 128, 255};

static spf_color random_color(rng *random, bool opaque) {
    uint64_t bits = rng_next(random);
    return (spf_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                       opaque ? 255 : (uint8_t)rng_int(random, 32, 224)};
}

static scene finished(scene made) {
    scene_finish(&made);
    return made;
}

static scene as_one_shape(scene made, spf_rule rule) {
    scene_end_shape(&made, rule, ink);
    return finished(made);
}

static void add_polar(scene *made, spf_point centre, double radius, double turns) {
    scene_add_point(made, centre.x + radius * cos(2 * M_PI * turns),
                    centre.y + radius * sin(2 * M_PI * turns));
}

static spf_point random_point(rng *random, double side) {
    double x = rng_real(random, 0, side);
    return (spf_point){x, rng_real(random, 0, side)};
}

/* A rectangle round the line from `from` to `to`. */
static void add_bar(scene *made, spf_point from, spf_point to, double width) {
    double scale = width / 2 / hypot(to.x - from.x, to.y - from.y);
    spf_point out = {(from.y - to.y) * scale, (to.x - from.x) * scale};
    scene_add_point(made, from.x + out.x, from.y + out.y);
    scene_add_point(made, to.x + out.x, to.y + out.y);
    scene_add_point(made, to.x - out.x, to.y - out.y);
    scene_add_point(made, from.x - out.x, from.y - out.y);
    scene_end_ring(made);
}

scene random_polygons(int side, int count, int vertices, int box, spf_rule rule) {
    scene made = {.width = side, .height = side};
    snprintf(made.name, sizeof made.name, "poly%d_%d%s", vertices, box, rule == SPF_EVENODD ? "_eo" : "");
    rng random = {1};
    for (int i = 0; i < count; i++) {
        spf_point corner = random_point(&random, side - box);
        for (int j = 0; j < vertices; j++) {
            spf_point offset = random_point(&random, box);
            scene_add_point(&made, corner.x + offset.x, corner.y + offset.y);
        }
        scene_end_ring(&made);
        scene_end_shape(&made, rule, random_color(&random, false));
    }
    return finished(made);
}

/* A ring whose radius is the sum of `octaves` waves, each twice as quick as the last and weaker. */
static void add_wavy_ring(scene *made, rng *random, spf_point centre, double radius, int vertices,
                          int octaves) {
    double phase = rng_real(random, 0, 2 * M_PI);
    for (int i = 0; i < vertices; i++) {
        double turns = (double)i / vertices, swell = 0.6, strength = 0.15;
        for (int octave = 1; octave <= octaves; octave++) {
            swell += strength * sin(2 * M_PI * turns * ((1 << octave) + 1) + phase * octave);
            strength *= 0.6;
        }
        add_polar(made, centre, radius * swell, turns);
    }
    scene_end_ring(made);
}

scene blobs(int side, int count) {
    scene made = {"blobs", side, side};
    rng random = {2};
    for (int i = 0; i < count; i++) {
        spf_point centre = random_point(&random, side);
        add_wavy_ring(&made, &random, centre, rng_real(&random, 10, 100), 48, 2);
        scene_end_shape(&made, SPF_NONZERO, random_color(&random, false));
    }
    return finished(made);
}

scene buildings(int side, int count) {
    scene made = {"buildings", side, side};
    rng random = {3};
    for (int i = 0; i < count; i++) {
        spf_point from = random_point(&random, side);
        double angle = rng_real(&random, 0, M_PI), length = rng_real(&random, 6, 20);
        spf_point to = {from.x + length * cos(angle), from.y + length * sin(angle)};
        add_bar(&made, from, to, rng_real(&random, 4, 12));
        scene_end_shape(&made, SPF_NONZERO, random_color(&random, true));
    }
    return finished(made);
}

scene islands(int side, int across, int vertices) {
    scene made = {"islands", side, side};
    rng random = {4};
    double cell = (double)side / across;
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            spf_point centre = {(column + 0.5) * cell, (row + 0.5) * cell};
            add_wavy_ring(&made, &random, centre, cell / 2, vertices, 9);
            scene_end_shape(&made, SPF_EVENODD, random_color(&random, true));
        }
    }
    return finished(made);
}

scene star(int side, int points) {
    scene made = {"star", side, side};
    int stride = points / 2;
    for (int i = 0; i < points; i++)
        add_polar(&made, (spf_point){side / 2.0, side / 2.0}, side * 0.49, (double)i * stride / points);
    scene_end_ring(&made);
    return as_one_shape(made, SPF_EVENODD);
}

scene looped_ring(int side, int vertices) {
    scene made = {"loops", side, side};
    double radius = side * 0.4, loop_radius = 2 * M_PI * radius / vertices * 3;
    for (int i = 0; i < vertices; i++) {
        double angle = 2 * M_PI * i / vertices;
        spf_point centre = {side / 2.0 + radius * cos(angle), side / 2.0 + radius * sin(angle)};
        add_polar(&made, centre, loop_radius, i / 8.0);
    }
    scene_end_ring(&made);
    return as_one_shape(made, SPF_NONZERO);
}

scene stacked_rings(int side, int copies) {
    scene made = {"stacked", side, side};
    for (int i = 0; i < copies; i++)
        add_wavy_ring(&made, &(rng){5}, (spf_point){side / 2.0, side / 2.0}, side / 2.0, 100, 2);
    return as_one_shape(made, SPF_NONZERO);
}

scene comb(int side, int edges) {
    scene made = {"comb", side, side};
    for (int i = 0; i < edges; i++)
        scene_add_point(&made, side * (0.3 * i / edges + (i % 2 ? 0.65 : 0.02)), side * (i % 2 ? 0.05 : 0.9));
    scene_add_point(&made, side * 0.99, side * 0.05);
    scene_add_point(&made, side * 0.99, side * 0.95);
    scene_add_point(&made, side * 0.02, side * 0.95);
    scene_end_ring(&made);
    return as_one_shape(made, SPF_NONZERO);
}

scene noisy_plot(int width, int height, int points) {
    scene made = {"plot", width, height};
    rng random = {6};
    spf_point last = {0, height / 2.0};
    for (int i = 1; i < points; i++) {
        double along = (double)i / points;
        spf_point next = {width * along,
                          height * (0.5 + 0.3 * sin(12 * along) + rng_real(&random, -0.1, 0.1))};
        add_bar(&made, last, next, 1.5);
        last = next;
    }
    return as_one_shape(made, SPF_NONZERO);
}

bool standard_scene(int index, scene *made) {
    static const int vertices[] = {3, 10, 40}, boxes[] = {16, 64, 256};
    switch (index) {
    case 0:
        *made = islands(2048, 8, 8000);
        return true;
    case 1:
        *made = blobs(1024, 2000);
        return true;
    case 2:
        *made = buildings(4096, 100000);
        return true;
    case 3:
        *made = star(1024, 101);
        return true;
    case 4:
        *made = noisy_plot(1024, 512, 1000);
        return true;
    case 5:
        *made = random_polygons(512, 2000, 40, 64, SPF_EVENODD);
        return true;
    default:
        index -= 6;
        if (index < 9)
            *made = random_polygons(512, 2000, vertices[index / 3], boxes[index % 3], SPF_NONZERO);
        return index < 9;
    }
}
