#include "cli/vectors.h"

#include "io/input.h"
#include "io/wkt.h"

const cli_option cli_vector_options[] = {
    {"rule", "evenodd|nonzero", "apply this rule to all rings of a feature, as written"},
    {0},
};

void cli_load_vectors(const cli_arguments *arguments, const char *path, io_features *features) {
    io_error error;
    io_input input;
    cli_check(io_input_read(&input, path, &error) && io_input_as_text(&input, &error), &error);
    *features = (io_features){.name = input.name};
    for (io_wkt wkt = {.at = input.bytes}; *wkt.at;) {
        if (!io_wkt_parse(&wkt, &features->geometry))
            cli_check(io_fail_in(&error, input.name, input.bytes, wkt.at, "%s", wkt.problem), &error);
        cli_check_memory(io_features_end(features));
    }
    io_input_free(&input);
    io_geometry_finish(&features->geometry);
    int rule = cli_choice(arguments, "rule", -1);
    for (size_t i = 0; rule >= 0 && i < features->list.count; i++) {
        features->geometry.shapes.items[i].polygon_ends = NULL;
        features->geometry.shapes.items[i].rule = (spf_rule)rule;
    }
}
