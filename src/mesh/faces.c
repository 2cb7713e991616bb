#include "mesh/faces.h"

static spf_status check_indices(const uint32_t *indices, size_t count, size_t limit) {
    for (size_t i = 0; i < count; i++)
        if (indices[i] >= limit)
            return SPF_ERROR_ARGUMENT;
    return SPF_OK;
}

static spf_status check_face_ends(const spf_mesh *mesh) {
    size_t start = 0;
    for (size_t face = 0; face < mesh->face_count; start = mesh->face_ends[face++]) {
        if (mesh->face_ends[face] < start || mesh->face_ends[face] > mesh->corner_count)
            return SPF_ERROR_ARGUMENT;
        if (mesh->face_ends[face] - start > SPF_MAX_FACE_CORNERS)
            return SPF_ERROR_LIMIT;
    }
    return start == mesh->corner_count ? SPF_OK : SPF_ERROR_ARGUMENT;
}

spf_status spf_mesh_check(const spf_mesh *mesh) {
    if (!mesh || (mesh->vertex_count && !mesh->vertices) || (mesh->corner_count && !mesh->corners) ||
        (!mesh->face_ends && mesh->corner_count % 3))
        return SPF_ERROR_ARGUMENT;
    if (mesh->vertex_count > INT32_MAX || mesh->corner_count > INT32_MAX || spf_face_count(mesh) > INT32_MAX)
        return SPF_ERROR_LIMIT;
    if (mesh->face_ends)
        SPF_TRY(check_face_ends(mesh));
    SPF_TRY(check_indices(mesh->corners, mesh->corner_count, mesh->vertex_count));
    if (mesh->materials && !mesh->material_count)
        return SPF_ERROR_ARGUMENT;
    if (mesh->materials && mesh->face_materials)
        SPF_TRY(check_indices(mesh->face_materials, spf_face_count(mesh), mesh->material_count));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (!vec3_is_finite(mesh->vertices[i]))
            return SPF_ERROR_NOT_FINITE;
    return SPF_OK;
}

spf_status spf_attribute_check(const spf_mesh *mesh, const spf_attribute *attribute) {
    if (!attribute->values || (!attribute->indices && attribute->count >= mesh->vertex_count))
        return SPF_OK;
    return check_indices(attribute->indices ? attribute->indices : mesh->corners, mesh->corner_count,
                         attribute->count);
}

spf_vec3 spf_face_normal(const spf_mesh *mesh, size_t face) {
    size_t start = spf_face_start(mesh, face), end = spf_face_start(mesh, face + 1);
    spf_vec3 sum = {0};
    for (size_t corner = start + 2; corner < end; corner++) {
        spf_vec3 hub = spf_corner_position(mesh, start);
        sum = vec3_plus(sum, vec3_cross(vec3_minus(spf_corner_position(mesh, corner - 1), hub),
                                        vec3_minus(spf_corner_position(mesh, corner), hub)));
    }
    return sum;
}
