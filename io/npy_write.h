/* NumPy's .npy: shape (height, width), with a third axis if there are several channels. */
#ifndef IO_NPY_WRITE_H
#define IO_NPY_WRITE_H

#include "io/raster.h"

io_writer_open io_npy_open;

#endif
