#include "cli/color_by.h"

#include "cli/legend.h"
#include "cli/palette.h"
#include "cli/select.h"

#include <math.h>
#include <stdlib.h>

typedef struct numbered {
    double number;
    size_t position;
} numbered;

/* Classes get the colours that their labels have in a mask. */
static void color_classes(const io_features *features, size_t field, spf_paint *paints) {
    cli_legend legend = {0};
    bool by_category =
        features->annotations == IO_COCO && field == io_names_find(&features->fields, "category");
    for (size_t i = 0; by_category && i < features->classes.count; i++)
        cli_legend_add(&legend, features->classes.items[i].name, features->classes.items[i].id);
    for (size_t i = 0; i < features->list.count; i++)
        if (cli_painted_value(features, i, field))
            cli_legend_add(&legend, cli_painted_value(features, i, field)->text, 0);
    if (!by_category)
        cli_legend_number(&legend);
    for (size_t i = 0; i < features->list.count; i++) {
        const io_value *value = cli_painted_value(features, i, field);
        if (!value)
            continue;
        double label = *cli_legend_find(&legend, value->text);
        /* Id 0 wraps round to a colour of its own. LabelMe's special labels keep the default. */
        if (label > 0 || (by_category && label == 0))
            paints[i].color =
                cli_own_color(features, value->text, cli_class_color((size_t)fmod(label + 1e9 - 1, 1e9)));
    }
    cli_legend_free(&legend);
}

static int ascending(const void *first, const void *second) {
    double a = ((const numbered *)first)->number, b = ((const numbered *)second)->number;
    return (a > b) - (a < b);
}

static void color_numbers(numbered *numbers, size_t count, cli_color_scale scale, spf_paint *paints) {
    qsort(numbers, count, sizeof *numbers, ascending);
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && numbers[end].number == numbers[start].number; end++) {
        }
        /* Halves, so that no difference overflows. */
        double low = numbers[0].number / 2, high = numbers[count - 1].number / 2, position = 0.5;
        if (high > low && scale == CLI_SCALE_LINEAR)
            position = (numbers[start].number / 2 - low) / (high - low);
        else if (high > low)
            position = (double)(start + end - 1) / 2 / (double)(count - 1);
        spf_color color = cli_ramp_color(position);
        for (size_t i = start; i < end; i++)
            paints[numbers[i].position].color = color;
    }
}

void cli_color_by(const io_features *features, const char *field, cli_color_scale scale, spf_paint *paints) {
    size_t column = cli_find_field(features, field), count = 0;
    cli_field_survey survey = {0};
    cli_survey_field(features, column, &survey);
    if (scale == CLI_SCALE_CLASSES || !cli_is_numeric(&survey, field, "--color-scale classes")) {
        color_classes(features, column, paints);
        return;
    }
    numbered *numbers = cli_allocate(features->list.count, sizeof *numbers);
    for (size_t i = 0; i < features->list.count; i++) {
        const io_value *value = cli_painted_value(features, i, column);
        if (value && value->type != IO_TEXT && isfinite(value->number))
            numbers[count++] = (numbered){value->number, i};
    }
    color_numbers(numbers, count, scale, paints);
    free(numbers);
}
