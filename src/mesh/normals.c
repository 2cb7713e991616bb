/* Smooth normals for a mesh that has none. */
#include "base/context.h"
#include "mesh/faces.h"
#include "mesh/table.h"

#include <string.h>

static const double CREASE_COSINE = 0.5 - 1e-6;

/* Where more faces than this meet, an even sample of them stands for all, so that time stays linear. */
enum { MOST_NEIGHBOURS = 64 };

/* A face's part in the normals at one position. */
typedef struct meeting {
    uint32_t corner, face;
    float weight;
} meeting;

static uint64_t hash_position(spf_vec3 position) {
    /* Adding 0 makes -0 the same as 0. */
    const double numbers[3] = {position.x + 0, position.y + 0, position.z + 0};
    uint64_t bits[3];
    memcpy(bits, numbers, sizeof bits);
    return spf_table_hash(bits[0] + spf_table_hash(bits[1] + spf_table_hash(bits[2])));
}

/* For each vertex, the first at the same position: files repeat vertices along seams. NULL without memory. */
static uint32_t *weld(spf_arena *arena, const spf_mesh *mesh) {
    size_t size = spf_table_size(mesh->vertex_count);
    uint32_t *first = SPF_NEW(arena, uint32_t, mesh->vertex_count);
    uint32_t *slots = SPF_NEW_ZEROED(arena, uint32_t, size); /* A vertex, counted from 1. */
    if (!first || !slots)
        return NULL;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        spf_vec3 at = mesh->vertices[i];
        size_t slot = hash_position(at) & (size - 1);
        for (; slots[slot]; slot = (slot + 1) & (size - 1)) {
            spf_vec3 other = mesh->vertices[slots[slot] - 1];
            if (other.x == at.x && other.y == at.y && other.z == at.z)
                break;
        }
        if (!slots[slot])
            slots[slot] = i + 1;
        first[i] = slots[slot] - 1;
    }
    return first;
}

/* It grows with the corner's angle, so that the result hardly depends on how a surface was cut up. */
static float corner_weight(const spf_mesh *mesh, size_t corner, size_t start, size_t end) {
    spf_vec3 at = spf_corner_position(mesh, corner);
    spf_vec3 back = vec3_minus(spf_corner_position(mesh, (corner > start ? corner : end) - 1), at);
    spf_vec3 on = vec3_minus(spf_corner_position(mesh, corner + 1 < end ? corner + 1 : start), at);
    return (float)vec3_length(vec3_minus(vec3_unit(back), vec3_unit(on)));
}

static void blend_normals(const meeting *group, size_t count, const spf_vec3 *face_normals, float *normals) {
    size_t step = 1 + (count - 1) / MOST_NEIGHBOURS;
    for (size_t i = 0; i < count; i++) {
        spf_vec3 own = face_normals[group[i].face], sum = {0};
        for (size_t k = 0; k < count; k += step) {
            spf_vec3 other = face_normals[group[k].face];
            if (vec3_dot(own, other) >= CREASE_COSINE)
                sum = vec3_plus(sum, vec3_times(other, group[k].weight));
        }
        spf_vec3 normal = vec3_dot(sum, own) > 0 ? vec3_unit(sum) : own;
        memcpy(normals + (size_t)3 * group[i].corner,
               (float[3]){(float)normal.x, (float)normal.y, (float)normal.z}, 3 * sizeof(float));
    }
}

spf_status spf_compute_normals(spf_arena *arena, const spf_mesh *mesh, float *normals) {
    spf_arena_mark mark = spf_arena_save(arena);
    size_t face_count = spf_face_count(mesh);
    const uint32_t *place = weld(arena, mesh);
    uint32_t *ends = SPF_NEW_ZEROED(arena, uint32_t, mesh->vertex_count + 1);
    meeting *meetings = SPF_NEW(arena, meeting, mesh->corner_count);
    spf_vec3 *face_normals = SPF_NEW(arena, spf_vec3, face_count);
    if (!place || !ends || !meetings || !face_normals)
        return SPF_ERROR_MEMORY;

    /* A counting sort groups the corners by place. */
    for (size_t corner = 0; corner < mesh->corner_count; corner++)
        ends[place[mesh->corners[corner]] + 1]++;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        ends[i + 1] += ends[i];
    for (uint32_t face = 0; face < face_count; face++) {
        face_normals[face] = vec3_unit(spf_face_normal(mesh, face));
        size_t start = spf_face_start(mesh, face), end = spf_face_start(mesh, face + 1);
        for (size_t corner = start; corner < end; corner++)
            meetings[ends[place[mesh->corners[corner]]]++] =
                (meeting){(uint32_t)corner, face, corner_weight(mesh, corner, start, end)};
    }
    for (size_t i = 0, start = 0; i < mesh->vertex_count; start = ends[i++])
        blend_normals(meetings + start, ends[i] - start, face_normals, normals);
    spf_arena_restore(arena, mark);
    return SPF_OK;
}

spf_status spf_mesh_normals(spf_context *context, const spf_mesh *mesh, float *normals) {
    SPF_TRY(spf_mesh_check(mesh));
    if (!context || (!normals && mesh->corner_count))
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    return spf_compute_normals(&context->arena, mesh, normals);
}
