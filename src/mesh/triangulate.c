/* Faces to triangles, by clipping ears.
 *
 * This is done in the face's own plane, so the triangles, and the values across them, stay the same from
 * every point of view. A face that crosses itself runs out of ears, and what is left becomes a fan. */
#include "mesh/faces.h"

#include <stdlib.h>

typedef struct node {
    double x, y;
    uint32_t corner;
    bool clipped, queued;
    struct node *previous, *next, *next_queued;
} node;

typedef struct outline {
    node *start;
    size_t count;
    node **dents; /* The corners that were not convex, by x. Only they can lie inside an ear. */
    size_t dent_count;
    node *first_queued, *last_queued;
    uint32_t face;
    spf_triangle *out;
} outline;

static double turn(const node *a, const node *b, const node *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const node *corner) {
    return turn(corner->previous, corner, corner->next);
}

static bool coincide(const node *a, const node *b) {
    return a->x == b->x && a->y == b->y;
}

static size_t first_dent_from(const outline *face, double x) {
    size_t low = 0, high = face->dent_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (face->dents[middle]->x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ear(const outline *face, const node *b) {
    const node *a = b->previous, *c = b->next;
    double bend = turn_at(b), right = fmax(a->x, fmax(b->x, c->x));
    if (bend <= 0)
        return bend == 0;
    for (size_t i = first_dent_from(face, fmin(a->x, fmin(b->x, c->x)));
         i < face->dent_count && face->dents[i]->x <= right; i++) {
        const node *dent = face->dents[i];
        /* The slit that joins a hole to the outline visits its ends twice. */
        if (!dent->clipped && turn(c, a, dent) >= 0 && turn(a, b, dent) >= 0 && turn(b, c, dent) >= 0 &&
            !coincide(dent, a) && !coincide(dent, c) && turn_at(dent) <= 0)
            return false;
    }
    return true;
}

static void enqueue(outline *face, node *corner) {
    if (corner->queued)
        return;
    corner->queued = true;
    corner->next_queued = NULL;
    *(face->first_queued ? &face->last_queued->next_queued : &face->first_queued) = corner;
    face->last_queued = corner;
}

static void clip(outline *face, node *corner) {
    *face->out++ =
        (spf_triangle){{corner->previous->corner, corner->corner, corner->next->corner}, face->face};
    corner->clipped = true;
    corner->previous->next = corner->next;
    corner->next->previous = corner->previous;
    face->start = corner->next;
    face->count--;
}

/* Clipping an ear can make ears of its neighbours alone, unless the outline touches itself. */
static void clip_ears(outline *face) {
    node *each = face->start;
    for (size_t i = 0; i < face->count; i++, each = each->next)
        enqueue(face, each);
    while (face->first_queued && face->count > 3) {
        node *corner = face->first_queued;
        face->first_queued = corner->next_queued;
        corner->queued = false;
        if (!is_ear(face, corner))
            continue;
        clip(face, corner);
        enqueue(face, corner->previous);
        /* Putting off the next corner halves the outline on each lap, where going on would make a fan of
         * long, thin ears that are slow to check and to draw. */
        if (face->first_queued == corner->next) {
            face->first_queued = corner->next->next_queued;
            corner->next->queued = false;
        }
        enqueue(face, corner->next);
    }
}

static int compare_x(const void *left, const void *right) {
    const node *a = *(node *const *)left, *b = *(node *const *)right;
    return (a->x > b->x) - (a->x < b->x);
}

/* Drops the axis that the face is most nearly square to, and makes it wind positively. */
static void flatten(const spf_mesh *mesh, size_t face, node *nodes, size_t count) {
    spf_vec3 normal = spf_face_normal(mesh, face);
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    for (size_t i = 0, start = spf_face_start(mesh, face); i < count; i++) {
        spf_vec3 at = spf_corner_position(mesh, start + i);
        nodes[i] = x > y && x > z ? (node){at.y, normal.x < 0 ? -at.z : at.z}
                   : y > z        ? (node){at.z, normal.y < 0 ? -at.x : at.x}
                                  : (node){at.x, normal.z < 0 ? -at.y : at.y};
        nodes[i].corner = (uint32_t)(start + i);
        nodes[i].previous = &nodes[(i ? i : count) - 1];
        nodes[i].next = &nodes[i + 1 < count ? i + 1 : 0];
    }
}

static void cut_face(const spf_mesh *mesh, outline face) {
    enum { MOST_PASSES = 4 };
    flatten(mesh, face.face, face.start, face.count);
    for (size_t i = 0; i < face.count; i++)
        if (turn_at(&face.start[i]) <= 0)
            face.dents[face.dent_count++] = &face.start[i];
    if (face.dent_count > 1)
        qsort(face.dents, face.dent_count, sizeof(node *), compare_x);
    for (int pass = 0; pass < MOST_PASSES && face.count > 3; pass++)
        clip_ears(&face);
    while (face.count > 2)
        clip(&face, face.start);
}

spf_status spf_triangulate(spf_arena *arena, const spf_mesh *mesh, spf_triangles *triangles) {
    size_t face_count = spf_face_count(mesh), most_corners = 3, total = 0;
    for (size_t face = 0; mesh->face_ends && face < face_count; face++) {
        size_t count = spf_face_start(mesh, face + 1) - spf_face_start(mesh, face);
        total += count > 2 ? count - 2 : 0;
        most_corners = count > most_corners ? count : most_corners;
    }
    *triangles = (spf_triangles){NULL, face_count};
    if (most_corners == 3 && mesh->corner_count == 3 * face_count)
        return SPF_OK;
    spf_triangle *out = SPF_NEW(arena, spf_triangle, total);
    node *nodes = SPF_NEW(arena, node, most_corners);
    node **dents = SPF_NEW(arena, node *, most_corners);
    if (!out || !nodes || !dents)
        return SPF_ERROR_MEMORY;
    *triangles = (spf_triangles){out, total};
    for (size_t face = 0; face < face_count; face++) {
        size_t count = spf_face_start(mesh, face + 1) - spf_face_start(mesh, face);
        if (count < 3)
            continue;
        cut_face(mesh, (outline){nodes, count, dents, .face = (uint32_t)face, .out = out});
        out += count - 2;
    }
    return SPF_OK;
}
