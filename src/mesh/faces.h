/* A mesh's faces: checking them, and cutting them into triangles. */
#ifndef SPF_MESH_FACES_H
#define SPF_MESH_FACES_H

#include "base/arena.h"
#include "base/status.h"
#include "mesh/vec3.h"

/* Checks the faces and vertices. After it, positions in the mesh fit in 32 bits. */
spf_status spf_mesh_check(const spf_mesh *mesh);

spf_status spf_attribute_check(const spf_mesh *mesh, const spf_attribute *attribute);

static inline size_t spf_face_count(const spf_mesh *mesh) {
    return mesh->face_ends ? mesh->face_count : mesh->corner_count / 3;
}

/* The face's first corner. One past the last face gives the end of the corners. */
static inline size_t spf_face_start(const spf_mesh *mesh, size_t face) {
    return !mesh->face_ends ? 3 * face : face ? mesh->face_ends[face - 1] : 0;
}

static inline spf_vec3 spf_corner_position(const spf_mesh *mesh, size_t corner) {
    return mesh->vertices[mesh->corners[corner]];
}

static inline const float *spf_corner_item(const spf_mesh *mesh, const spf_attribute *attribute,
                                           size_t item_size, size_t corner) {
    return attribute->values + item_size * (attribute->indices ? attribute->indices : mesh->corners)[corner];
}

/* Across the face by the right-hand rule, and twice as long as its area. */
spf_vec3 spf_face_normal(const spf_mesh *mesh, size_t face);

/* It winds as its face does. */
typedef struct spf_triangle {
    uint32_t corners[3], face;
} spf_triangle;

typedef struct spf_triangles {
    const spf_triangle *items; /* NULL if the faces themselves are the triangles. */
    size_t count;
} spf_triangles;

static inline spf_triangle spf_triangle_at(const spf_triangles *triangles, size_t index) {
    uint32_t face = (uint32_t)index;
    return triangles->items ? triangles->items[index]
                            : (spf_triangle){{3 * face, 3 * face + 1, 3 * face + 2}, face};
}

/* A face of n corners gives n - 2 triangles, which keep all of its edges. */
spf_status spf_triangulate(spf_arena *arena, const spf_mesh *mesh, spf_triangles *triangles);

/* As spf_mesh_normals(), for a checked mesh. */
spf_status spf_compute_normals(spf_arena *arena, const spf_mesh *mesh, float *normals);

#endif
