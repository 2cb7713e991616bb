#ifndef SPANFILL_MESH_H
#define SPANFILL_MESH_H
#endif
