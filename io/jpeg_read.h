/* Reading JPEG, which is what many models' textures are. */
#ifndef IO_JPEG_READ_H
#define IO_JPEG_READ_H

#include "io/raster_read.h"

bool io_jpeg_begins(const io_input *input);

/* Grey or RGB, in the order stored: EXIF's orientation is not applied. */
io_raster_reader io_jpeg_read;

#endif
