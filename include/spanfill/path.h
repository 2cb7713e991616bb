#ifndef SPANFILL_PATH_H
#define SPANFILL_PATH_H
#endif
