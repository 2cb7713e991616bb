#ifndef SPANFILL_FLOOD_H
#define SPANFILL_FLOOD_H
#endif
