#include "cli/bands.h"

#include "io/npy_write.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

/* An uncompressed file's size is known, so a disk that is too small need not be filled to find that out. */
static void check_room(const io_output *output, const io_layout *layout) {
    struct statvfs disk;
    double needed = (double)io_row_size(layout) * layout->height;
    if (output->temporary && fstatvfs(fileno(output->file), &disk) == 0 && disk.f_blocks &&
        needed > (double)disk.f_bfree * (double)disk.f_frsize)
        cli_fail("%s: cannot write: no space left on the disk for its %.0f bytes", output->name, needed);
}

static void clear(const cli_bands *bands, uint8_t *pixels, size_t rows) {
    size_t pixel_size = io_pixel_size(&bands->layout), row_size = io_row_size(&bands->layout);
    if (memcmp(bands->background, bands->background + 1, pixel_size - 1) == 0) {
        memset(pixels, bands->background[0], rows * row_size);
        return;
    }
    memcpy(pixels, bands->background, pixel_size);
    for (size_t done = pixel_size; done < row_size; done *= 2)
        memcpy(pixels + done, pixels, done < row_size - done ? done : row_size - done);
    for (size_t y = 1; y < rows; y++)
        memcpy(pixels + y * row_size, pixels, row_size);
}

void cli_write_bands(const cli_bands *bands, spf_context *context, const char *path, io_output *output,
                     cli_split *split) {
    const io_layout *layout = &bands->layout;
    double start = cli_seconds(), filling = 0;
    io_error error;
    cli_check(io_output_open(output, path, &error), &error);
    if (bands->open == io_npy_open)
        check_room(output, layout);
    io_writer *writer = bands->open(output, layout, context, &error);
    cli_check(writer, &error);

    spf_image band = {.width = layout->width,
                      .height = writer->band_rows < layout->height ? writer->band_rows : layout->height,
                      .format = layout->premultiplied ? SPF_RGBA8 : layout->format,
                      .x = bands->window.x};
    band.pixels = malloc((size_t)band.height * io_row_size(layout));
    cli_check_memory(band.pixels);
    for (int32_t y = 0; y < layout->height; y += band.height) {
        double band_start = cli_seconds();
        band.y = bands->window.y + y;
        if (band.height > layout->height - y)
            band.height = layout->height - y;
        clear(bands, band.pixels, (size_t)band.height);
        bands->fill(bands->user, context, band);
        filling += cli_seconds() - band_start;
        cli_check(writer->write(writer, band.pixels, band.height, &error), &error);
        if (bands->shows_progress)
            cli_progress((double)(y + band.height) / layout->height);
    }
    free(band.pixels);
    writer->destroy(writer);
    cli_check(io_output_close(output, &error), &error);
    split->filling += filling;
    split->writing += cli_seconds() - start - filling;
}

void cli_report_split(const cli_arguments *arguments, cli_split split) {
    if (cli_text(arguments, "timing"))
        (void)fprintf(stderr, "reading %.1f ms, filling %.1f ms, writing %.1f ms\n", split.reading * 1e3,
                      split.filling * 1e3, split.writing * 1e3);
}

bool cli_same_file(const char *first, const char *second) {
    struct stat a, b;
    return first && second && stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void cli_protect_inputs(const cli_arguments *arguments, const char *output) {
    bool same = cli_same_file(output, cli_text(arguments, "like")) ||
                cli_same_file(output, cli_text(arguments, "labels"));
    for (int i = 0; i < arguments->operand_count; i++)
        same |= cli_same_file(output, arguments->operands[i]);
    if (same)
        cli_usage_error("%s is an input, and would be overwritten; choose another name", output);
}

size_t cli_count_missed(const spf_shape *shapes, const uint8_t *reached, size_t count) {
    size_t missed = 0;
    for (size_t i = 0; i < count; i++)
        missed += shapes[i].point_count && !reached[i];
    return missed;
}

void cli_warn_of_missed(const char *file, size_t missed, size_t count) {
    if (missed)
        cli_warn("%s%s%zu of %zu feature%s %s outside the image or %s no pixel", file ? file : "",
                 file ? ": " : "", missed, count, cli_plural(count), missed == 1 ? "falls" : "fall",
                 missed == 1 ? "claims" : "claim");
}
