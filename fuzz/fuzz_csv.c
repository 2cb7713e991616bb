#include "vector_input.h"

static bool read_csv(io_input *input, io_features *features, io_error *error) {
    return io_read_csv(input, NULL, features, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(data, size, read_csv);
}
