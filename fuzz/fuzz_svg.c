#include "svg_document.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_svg(data, size);
    return 0;
}
