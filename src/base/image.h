#ifndef SPF_BASE_IMAGE_H
#define SPF_BASE_IMAGE_H

#include <spanfill/image.h>

spf_status spf_window_check(spf_window window);

/* Checks a caller's image, and replaces a stride of 0. */
spf_status spf_image_check(spf_image *image);

static inline spf_window spf_image_window(const spf_image *image) {
    return (spf_window){image->x, image->y, image->width, image->height};
}

/* The start of the checked image's row at `y` on the grid. */
static inline uint8_t *spf_image_row(const spf_image *image, int32_t y) {
    return (uint8_t *)image->pixels + (ptrdiff_t)(y - image->y) * image->stride;
}

#endif
