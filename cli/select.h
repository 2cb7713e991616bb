/* Picking fields, features and images, and the order that features are painted in. */
#ifndef CLI_SELECT_H
#define CLI_SELECT_H

#include "cli/command.h"
#include "io/features.h"

/* The position of a field, whose case may differ if that leaves no doubt. If there is none, it fails and
 * lists the fields, unless there are no features either: that gives IO_NONE. */
size_t cli_find_field(const io_features *features, const char *name);

/* The field that holds the names of an annotation file's classes, or NULL for other files. */
const char *cli_class_field(const io_features *features);

/* Applies --image-id and --where. */
void cli_select(const cli_arguments *arguments, io_features *features);

void cli_keep_image(io_features *features, size_t image);

/* Puts positions of features in the order to paint them: as they are, except for COCO's, largest first. */
void cli_sort_for_painting(const io_features *features, size_t *positions, size_t count);

#endif
