#include "cli/svg_input.h"

#include <math.h>

/* Curves are never coarser than an image of this size needs, so that fractions stay close to the truth. */
#define LEAST_SIDE 4096

io_svg *cli_load_svg(const cli_arguments *arguments, const char *path, cli_subject *subject) {
    io_error error;
    io_input input;
    cli_check(io_input_read(&input, path, &error), &error);
    const char *name = input.name;
    io_svg *svg = io_svg_load(&input, cli_text(arguments, "skip-unsupported"), &error);
    cli_check(svg, &error);
    size_t count;
    const io_svg_omission *omissions = io_svg_omissions(svg, &count);
    for (size_t i = 0; i < count; i++) {
        if (omissions[i].count == 1)
            cli_warn("%s: line %zu: left out %s", name, omissions[i].line, omissions[i].feature);
        else
            cli_warn("%s: line %zu: left out %s, here and %zu more", name, omissions[i].line,
                     omissions[i].feature, omissions[i].count - 1);
    }
    *subject = (cli_subject){name, IO_SPACE_PIXELS, .page = io_svg_size(svg), .scalable = true};
    return svg;
}

void cli_svg_features(const io_svg *svg, const cli_subject *subject, const cli_grid *grid,
                      io_features *features) {
    double scale = LEAST_SIDE / fmax(subject->page.x, subject->page.y);
    if (grid)
        scale = fmax(scale, fmax(fabs(grid->transform.xx), fabs(grid->transform.yy)));
    io_error error;
    *features = (io_features){.name = subject->name};
    cli_check(io_svg_features(svg, scale, features, &error), &error);
    features->page = subject->page;
}
