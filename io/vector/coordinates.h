/* The nested lists of coordinates that WKT, GeoJSON and SVG all have, in their own punctuation. */
#ifndef IO_VECTOR_COORDINATES_H
#define IO_VECTOR_COORDINATES_H

#include <spanfill/shape.h>
#include <stdio.h>

typedef struct list_marks {
    const char *open, *between, *close;
} list_marks;

typedef struct coordinate_marks {
    list_marks point, ring, polygon;
    const char *between_polygons;
    bool repeats_first_point;
} coordinate_marks;

/* Writes each polygon of a shape that has `ring_ends` and `polygon_ends`. */
void io_write_polygons(FILE *file, const spf_shape *shape, const coordinate_marks *marks);

#endif
