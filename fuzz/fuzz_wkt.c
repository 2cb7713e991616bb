#include "vector_input.h"

static bool read_wkt(io_input *input, io_features *features, io_error *error) {
    (void)io_crs_from_wkt(input->bytes); /* A .prj is the other kind of WKT. */
    return io_read_wkt(input, features, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(data, size, read_wkt);
}
