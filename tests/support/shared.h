/* Real data, which lies outside the repository: in $SPANFILL_SHARED, or else in ../shared. */
#ifndef TESTS_SHARED_H
#define TESTS_SHARED_H

/* The path of a file such as "data/tiger.svg", valid until the next call; NULL if it is not there. */
const char *shared_path(const char *name);

#endif
