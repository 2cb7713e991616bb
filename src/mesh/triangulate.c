/* Faces to triangles, by clipping ears.
 *
 * This is done in the face's own plane, so the triangles, and the values across them, stay the same from
 * every point of view. A face that crosses itself runs out of ears, and what is left becomes a fan. */
#include "geometry/box.h"
#include "mesh/faces.h"

#include <stdlib.h>

typedef struct node {
    double x, y;
    uint32_t corner;
    bool clipped, queued;
    struct node *previous, *next, *next_queued;
} node;

/* A corner that was not convex. Only those can lie inside an ear. They form a k-d tree, in which the middle
 * of each range splits it. */
typedef struct dent {
    const node *corner;
    spf_box range;
} dent;

typedef struct outline {
    node *start;
    size_t count;
    dent *dents;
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

/* Whether any of a box is on the inner side of the line from `a` to `b`. */
static bool reaches_past(spf_box box, const node *a, const node *b) {
    node farthest = {b->y > a->y ? box.min_x : box.max_x, b->x > a->x ? box.max_y : box.min_y};
    return turn(a, b, &farthest) >= 0;
}

static spf_box box_at(const node *corner) {
    return (spf_box){corner->x, corner->y, corner->x, corner->y};
}

/* Whether a dent lies in the ear at `b`, whose box is `ear`. */
// NOLINTNEXTLINE(misc-no-recursion): the count halves each time.
static bool is_dented(const node *b, const spf_box *ear, const dent *dents, size_t count) {
    if (!count)
        return false;
    size_t half = count / 2;
    const node *a = b->previous, *c = b->next, *middle = dents[half].corner;
    spf_box range = dents[half].range;
    if (range.min_x > ear->max_x || range.max_x < ear->min_x || range.min_y > ear->max_y ||
        range.max_y < ear->min_y || !reaches_past(range, c, a) || !reaches_past(range, a, b) ||
        !reaches_past(range, b, c))
        return false;
    /* The slit that joins a hole to the outline visits its ends twice. */
    if (!middle->clipped && turn(c, a, middle) >= 0 && turn(a, b, middle) >= 0 && turn(b, c, middle) >= 0 &&
        !coincide(middle, a) && !coincide(middle, c) && turn_at(middle) <= 0)
        return true;
    return is_dented(b, ear, dents, half) || is_dented(b, ear, dents + half + 1, count - half - 1);
}

static bool is_ear(const outline *face, const node *corner) {
    double bend = turn_at(corner);
    if (bend <= 0)
        return bend == 0;
    spf_box box =
        spf_box_union(box_at(corner), spf_box_union(box_at(corner->previous), box_at(corner->next)));
    return !is_dented(corner, &box, face->dents, face->dent_count);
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
    const node *a = ((const dent *)left)->corner, *b = ((const dent *)right)->corner;
    return (a->x > b->x) - (a->x < b->x);
}

static int compare_y(const void *left, const void *right) {
    const node *a = ((const dent *)left)->corner, *b = ((const dent *)right)->corner;
    return (a->y > b->y) - (a->y < b->y);
}

// NOLINTNEXTLINE(misc-no-recursion): the count halves each time.
static void arrange_dents(dent *dents, size_t count) {
    if (!count)
        return;
    spf_box box = box_at(dents->corner);
    for (size_t i = 1; i < count; i++)
        box = spf_box_union(box, box_at(dents[i].corner));
    qsort(dents, count, sizeof *dents, box.max_x - box.min_x > box.max_y - box.min_y ? compare_x : compare_y);
    size_t half = count / 2;
    dents[half].range = box;
    arrange_dents(dents, half);
    arrange_dents(dents + half + 1, count - half - 1);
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
            face.dents[face.dent_count++].corner = &face.start[i];
    arrange_dents(face.dents, face.dent_count);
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
    dent *dents = SPF_NEW(arena, dent, most_corners);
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
