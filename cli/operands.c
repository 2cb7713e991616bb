#include "cli/operands.h"

#include <math.h>
#include <spanfill/overlay.h>
#include <stdlib.h>
#include <string.h>

/* Datums in degrees differ by metres at most, and plain GeoJSON only assumes its own, so those may mix. */
static bool differ(io_crs a, io_crs b) {
    return io_crs_known(a) && io_crs_known(b) &&
           (a.lonlat != b.lonlat || (!a.lonlat && a.epsg && b.epsg && a.epsg != b.epsg));
}

static io_error describe(io_crs crs) {
    io_error text;
    if (crs.epsg)
        io_fail(&text, NULL, "EPSG:%d", crs.epsg);
    else
        io_fail(&text, NULL, crs.lonlat ? "degrees" : "a projection");
    return text;
}

/* GeoJSON counts as geographic unless it is marked, so a file that is known to hold pixels decides. */
static void agree_on_space(cli_operands *operands) {
    const io_features *stated = NULL;
    for (const io_features *file = operands->files; file < operands->files + operands->file_count; file++) {
        if (stated && differ(stated->crs, file->crs))
            cli_fail("%s is in %s but %s is in %s; reproject one, or give --crs if they are really alike",
                     stated->name, describe(stated->crs).message, file->name, describe(file->crs).message);
        if (!stated && io_crs_known(file->crs))
            stated = file;
        if (operands->space != IO_SPACE_PIXELS && file->space != IO_SPACE_PLAIN)
            operands->space = file->space;
    }
    if (stated && operands->space == IO_SPACE_GEOGRAPHIC)
        operands->crs = stated->crs;
}

cli_operands cli_load_operands(const cli_arguments *arguments, int first) {
    char *const *paths = arguments->operands + first;
    cli_operands operands = {.file_count = (size_t)(arguments->operand_count - first),
                             .box = spf_shape_box(&(spf_shape){0})};
    size_t piped = 0;
    for (size_t i = 0; i < operands.file_count; i++)
        piped += strcmp(paths[i], "-") == 0;
    if (piped > 1)
        cli_usage_error("only one input can be standard input");

    operands.files = cli_allocate(operands.file_count, sizeof *operands.files);
    cli_check_memory(IO_RESERVE(operands.shapes, 1)); /* So that it is never NULL. */
    for (size_t i = 0; i < operands.file_count; i++) {
        const io_features *file = &operands.files[i];
        cli_load_vectors(arguments, paths[i], &operands.files[i]);
        spf_box own = io_features_box(file), all = operands.box;
        operands.box = (spf_box){fmin(all.min_x, own.min_x), fmin(all.min_y, own.min_y),
                                 fmax(all.max_x, own.max_x), fmax(all.max_y, own.max_y)};

        for (size_t j = 0; j < file->list.count; j++)
            cli_check_memory(IO_PUSH(operands.shapes, file->geometry.shapes.items[j]));
    }
    operands.first_count = operands.files[0].list.count;
    agree_on_space(&operands);
    return operands;
}

void cli_check_overlay(spf_status status, const char *file, size_t feature) {
    if (status == SPF_OK)
        return;
    io_error where;
    io_fail(&where, NULL, "%s", file);
    if (feature)
        io_fail_more(&where, ": feature %zu", feature);
    if (status == SPF_ERROR_LIMIT)
        cli_fail(
            "%s: the shapes cross too often: the limit is %d million new edges in a result, and ten times "
            "as many crossings or members of layers",
            where.message, SPF_DEFAULT_OVERLAY_LIMIT / 1000000);
    cli_check_status(status, NULL, where.message);
}

void cli_check_operands(spf_status status, const cli_operands *operands) {
    io_error where;
    io_fail(&where, NULL, "%s", operands->files[0].name);
    for (size_t i = 1; i < operands->file_count && i < 4; i++)
        io_fail_more(&where, ", %s", i < 3 ? operands->files[i].name : "...");
    cli_check_overlay(status, where.message, 0);
}

void cli_free_operands(cli_operands *operands) {
    for (size_t i = 0; i < operands->file_count; i++)
        io_features_free(&operands->files[i]);
    free(operands->files);
    free(operands->shapes.items);
}
