#include "support/shared.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *shared_path(const char *name) {
    static char path[PATH_MAX];
    const char *folder = getenv("SPANFILL_SHARED");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : SOURCE_DIR "/../shared", name);
    return access(path, R_OK) == 0 ? path : NULL;
}
