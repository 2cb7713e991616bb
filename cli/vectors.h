/* Vector input, as every command reads it. */
#ifndef CLI_VECTORS_H
#define CLI_VECTORS_H

#include "cli/command.h"
#include "io/features.h"

/* --from, --rule, --antimeridian, --crs, --geometry, --where and --image-id. */
extern const cli_option cli_vector_options[];

/* Reads a file, applies those options, and warns of points and lines. The shapes are ready to use, and
 * io_features_free() releases them. A file that covers several images needs one picked. */
void cli_load_vectors(const cli_arguments *arguments, const char *path, io_features *features);

#endif
