#include "support/scene.h"

#include "support/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_CANVAS_SIDE = 32767 };

/* An array's capacity is its count, rounded up to a power of two. */
static void *with_room(void *array, size_t count, size_t size) {
    return count & (count - 1) ? array : must_resize(array, 2 * count, size);
}

void scene_add_point(scene *made, double x, double y) {
    made->points = with_room(made->points, made->point_count, sizeof *made->points);
    made->points[made->point_count++] = (spf_point){x, y};
    made->open.point_count++;
}

void scene_end_ring(scene *made) {
    made->ring_ends = with_room(made->ring_ends, made->ring_count, sizeof *made->ring_ends);
    made->ring_ends[made->ring_count++] = made->open.point_count;
    made->open.ring_count++;
}

void scene_end_polygon(scene *made) {
    made->polygon_ends = with_room(made->polygon_ends, made->polygon_count, sizeof *made->polygon_ends);
    made->polygon_ends[made->polygon_count++] = made->open.ring_count;
    made->open.polygon_count++;
}

void scene_end_shape(scene *made, spf_rule rule, spf_color color) {
    made->shapes = with_room(made->shapes, made->count, sizeof *made->shapes);
    made->paints = with_room(made->paints, made->count, sizeof *made->paints);
    made->open.rule = rule;
    made->paints[made->count] = (spf_paint){.color = color};
    made->shapes[made->count++] = made->open;
    made->open = (spf_shape){0};
}

void scene_finish(scene *made) {
    size_t points = 0, rings = 0, polygons = 0;
    for (size_t i = 0; i < made->count; i++) {
        spf_shape *shape = &made->shapes[i];
        shape->points = shape->point_count ? made->points + points : NULL;
        shape->ring_ends = shape->ring_count ? made->ring_ends + rings : NULL;
        shape->polygon_ends = shape->polygon_count ? made->polygon_ends + polygons : NULL;
        points += shape->point_count;
        rings += shape->ring_count;
        polygons += shape->polygon_count;
    }
}

void scene_free(scene *made) {
    free(made->shapes);
    free(made->paints);
    free(made->points);
    free(made->ring_ends);
    free(made->polygon_ends);
    *made = (scene){0};
}

static bool read_ring(FILE *file, scene *made) {
    int count = 0;
    if (fscanf(file, "%9d", &count) != 1 || count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        double x = 0, y = 0;
        if (fscanf(file, "%lf %lf", &x, &y) != 2 || !isfinite(x) || !isfinite(y))
            return false;
        scene_add_point(made, x, y);
    }
    scene_end_ring(made);
    return true;
}

static bool read_shape(FILE *file, scene *made) {
    char rule[8];
    spf_color color;
    int rings = 0;
    if (fscanf(file, "%7s %2hhx%2hhx%2hhx%2hhx %9d", rule, &color.r, &color.g, &color.b, &color.a, &rings) !=
        6)
        return false;
    bool nonzero = strcmp(rule, "nonzero") == 0;
    if (!nonzero && strcmp(rule, "evenodd") != 0)
        return false;
    for (int i = 0; i < rings; i++)
        if (!read_ring(file, made))
            return false;
    scene_end_shape(made, nonzero ? SPF_NONZERO : SPF_EVENODD, color);
    return true;
}

static bool read_scene(FILE *file, scene *made) {
    if (fscanf(file, "%9d %9d", &made->width, &made->height) != 2 || made->width < 1 || made->height < 1 ||
        made->width > LARGEST_CANVAS_SIDE || made->height > LARGEST_CANVAS_SIDE)
        return false;
    char word[8];
    while (fscanf(file, "%7s", word) == 1)
        if (strcmp(word, "shape") != 0 || !read_shape(file, made))
            return false;
    return !ferror(file);
}

bool scene_read(const char *path, scene *made) {
    *made = (scene){0};
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return false;
    }
    bool good = read_scene(file, made);
    if (good) {
        const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
        snprintf(made->name, sizeof made->name, "%.*s", (int)strcspn(name, ".\"\\"), name);
        scene_finish(made);
    } else {
        fprintf(stderr, "%s: not a scene, at byte %ld in shape %zu\n", path, ftell(file), made->count + 1);
        scene_free(made);
    }
    fclose(file);
    return good;
}
