/* COCO's compressed run lengths: whatever is read can be written and read again, and drawn. */
#include <spanfill/coco.h>

#include <stdlib.h>
#include <string.h>

enum { SIDE = 16 };

static void draw(spf_rle rle) {
    uint64_t total = 0;
    for (size_t i = 0; i < rle.count; i++)
        total += rle.counts[i];
    rle.height = SIDE;
    rle.width = (int32_t)(total / SIDE % SPF_MAX_SIDE);
    if (!spf_rle_valid(rle))
        return;
    uint8_t pixels[SIDE * SIDE];
    spf_box *boxes = calloc(2 * rle.count + 1, sizeof *boxes);
    double area = 0;
    for (size_t i = spf_rle_boxes(rle, boxes); i--;)
        area += (boxes[i].max_x - boxes[i].min_x) * (boxes[i].max_y - boxes[i].min_y);
    if (area != (double)spf_rle_area(rle) ||
        spf_rle_decode(rle, (spf_image){pixels, SIDE, SIDE, SPF_UINT8}) != SPF_OK)
        abort();
    free(boxes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t *counts = calloc(size + 1, sizeof *counts), *again = calloc(size + 1, sizeof *again);
    char *text = malloc(SPF_RLE_TEXT_PER_COUNT * size + 1);
    spf_rle rle = {.counts = counts};
    if (spf_rle_from_text((const char *)data, size, counts, &rle.count)) {
        size_t count;
        if (!spf_rle_from_text(text, spf_rle_to_text(rle, text), again, &count) || count != rle.count ||
            memcmp(counts, again, count * sizeof *counts) != 0)
            abort();
        draw(rle);
    }
    free(counts);
    free(again);
    free(text);
    return 0;
}
