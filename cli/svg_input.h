/* SVG as input. */
#ifndef CLI_SVG_INPUT_H
#define CLI_SVG_INPUT_H

#include "cli/grid.h"
#include "io/svg/svg.h"

/* Warns of what --skip-unsupported leaves out. `subject` gets the document's name and page. */
io_svg *cli_load_svg(const cli_arguments *arguments, const char *path, cli_subject *subject);

/* Its elements as features, with curves fine enough for `grid`, which may be NULL. */
void cli_svg_features(const io_svg *svg, const cli_subject *subject, const cli_grid *grid,
                      io_features *features);

#endif
