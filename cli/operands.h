/* Several vector files that are to be laid over each other. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "cli/vectors.h"

typedef struct cli_operands {
    io_features *files;
    size_t file_count;
    IO_ARRAY(spf_shape) shapes; /* Of all files, in order. */
    size_t first_count;         /* How many of them are the first file's. */
    spf_box box;
    io_space space;
    io_crs crs;
} cli_operands;

/* Reads the operands from `first` on. Refuses files whose coordinate systems are known to differ. */
cli_operands cli_load_operands(const cli_arguments *arguments, int first);

/* Like cli_check_status(), and says what the overlay's limits are. `feature` counts from 1; 0 is none. */
void cli_check_overlay(spf_status status, const char *file, size_t feature);

/* The same, for a call that took all the files. */
void cli_check_operands(spf_status status, const cli_operands *operands);

void cli_free_operands(cli_operands *operands);

#endif
