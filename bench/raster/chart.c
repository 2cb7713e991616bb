/* Speed against error, as an SVG file. Error runs along a logarithmic axis. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 720, HEIGHT = 420, LEFT = 64, RIGHT = 640, TOP = 64, BOTTOM = 360, LINE_HEIGHT = 15 };

static const double least_error = 0.25, most_error = 255;

static double chart_x(double error) {
    return LEFT +
           (RIGHT - LEFT) * log(fmax(error, least_error) / least_error) / log(most_error / least_error);
}

static double chart_y(double speed, int top_speed) {
    return BOTTOM - (BOTTOM - TOP) * speed / top_speed;
}

static void write_axes(FILE *file, int top_speed) {
    static const int errors[] = {1, 4, 16, 64, 255};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        double x = chart_x(errors[i]);
        fprintf(file, "<path d='M%.1f %dV%d' stroke='#e4e7eb'/>\n", x, TOP, BOTTOM);
        fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>\n", x, BOTTOM + 18, errors[i]);
    }
    for (int speed = 0; speed <= top_speed; speed += 1 + top_speed / 10) {
        double y = chart_y(speed, top_speed);
        fprintf(file, "<path d='M%d %.1fH%d' stroke='%s'/>\n", LEFT, y, RIGHT, speed ? "#e4e7eb" : "#7b8794");
        fprintf(file, "<text x='%d' y='%.1f' text-anchor='end'>%d×</text>\n", LEFT - 8, y + 4, speed);
    }
    fprintf(file,
            "<text x='%d' y='%d' text-anchor='middle'>Largest error in a pixel's coverage, of 255</text>\n",
            (LEFT + RIGHT) / 2, BOTTOM + 42);
}

static int by_speed(const void *a, const void *b) {
    double left = ((const chart_point *)a)->speed, right = ((const chart_point *)b)->speed;
    return (left > right) - (left < right);
}

/* From the slowest up, so that a label can move above the one before it. */
static void write_points(FILE *file, chart_point *points, int count, int top_speed) {
    qsort(points, count, sizeof *points, by_speed);
    double last_label = HEIGHT;
    for (const chart_point *point = points; point < points + count; point++) {
        const engine *drawer = point->drawer;
        bool ours = drawer == &exact_engine || drawer == &fast_engine || drawer == &center_engine;
        const char *color = ours ? "#1f6feb" : "#52606d";
        double x = chart_x(point->error), y = chart_y(point->speed, top_speed);
        last_label = fmin(y + 4, last_label - LINE_HEIGHT);
        fprintf(file, "<circle cx='%.1f' cy='%.1f' r='5' fill='%s' stroke='%s' stroke-width='2'/>\n", x, y,
                drawer->format == SPF_RGBA8 ? color : "#fff", color);
        bool on_left = x > WIDTH / 2.0;
        fprintf(file, "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'%s>%s%s %.2f×</text>\n",
                x + (on_left ? -12 : 12), last_label, on_left ? "end" : "start", color,
                ours ? " font-weight='bold'" : "", ours ? "spanfill " : "", drawer->name, point->speed);
    }
}

void write_chart(const char *path, chart_point *points, int count, const char *baseline, int scene_count) {
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    int top_speed = 1;
    for (int i = 0; i < count; i++)
        top_speed = (int)fmax(top_speed, ceil(points[i].speed));
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#323f4b'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='%d' y='26' font-size='16' font-weight='bold'>Speed against error</text>\n"
            "<text x='%d' y='46'>Times as fast as %s, by geometric mean of %d scenes. "
            "Hollow marks burn byte masks.</text>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT, LEFT, baseline, scene_count);
    write_axes(file, top_speed);
    write_points(file, points, count, top_speed);
    fputs("</svg>\n", file);
    if (fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}
