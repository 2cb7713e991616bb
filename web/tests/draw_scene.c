/* draw_scene FILE: writes the native library's raw pictures of a scene, exact, fast and aliased. */
#include "support/memory.h"
#include "support/scene.h"

#include <spanfill/spanfill.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    scene loaded;
    spf_context *context;
    if (argc != 2 || !scene_read(argv[1], &loaded) || spf_context_create(NULL, &context) != SPF_OK)
        return EXIT_FAILURE;
    size_t size = (size_t)loaded.width * loaded.height;
    bool good = true;
    for (spf_antialias mode = SPF_ANTIALIAS_EXACT; good && mode <= SPF_ANTIALIAS_NONE; mode++) {
        spf_image image = {must_allocate(size, 4), loaded.width, loaded.height, SPF_RGBA8};
        spf_draw_options options = {loaded.paints, mode};
        good = spf_draw(context, image, loaded.shapes, loaded.count, &options) == SPF_OK &&
               fwrite(image.pixels, 4, size, stdout) == size;
        free(image.pixels);
    }
    spf_context_destroy(context);
    scene_free(&loaded);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
