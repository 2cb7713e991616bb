/* Software 3D: projection, lines, meshes, balls and sprites.
 *
 * In the camera's space x points right, y down and z away from the eye. Pictures are premultiplied
 * SPF_RGBA8. In every call a window equals the same crop of the whole grid, `options` may be NULL, and on
 * failure the image may be partly written. */
#ifndef SPANFILL_MESH_H
#define SPANFILL_MESH_H

#include <spanfill/paint.h>

/* Projection. */

typedef struct spf_vec3 {
    double x, y, z;
} spf_vec3;

/* m[row][column], applied to the column (x, y, z, 1). */
typedef struct spf_matrix {
    double m[4][4];
} spf_matrix;

SPF_API spf_matrix spf_matrix_identity(void);
SPF_API spf_matrix spf_matrix_translation(double x, double y, double z);
SPF_API spf_matrix spf_matrix_scaling(double x, double y, double z);

/* Turns about the x axis (y toward z), then about y (z toward x), then about z (x toward y), in radians. */
SPF_API spf_matrix spf_matrix_rotation(double x, double y, double z);

/* The matrix that applies `first` and then `second`. */
SPF_API spf_matrix spf_matrix_then(spf_matrix first, spf_matrix second);

/* A point at depth z is drawn at vanishing_point + (x, y) * scale, where scale = focal / (focal + z). So the
 * eye is at z = -focal, and at z = 0 a unit is a pixel. */
typedef struct spf_camera {
    double focal; /* 0: no perspective, and nothing is too near. */
    spf_point vanishing_point;
    const spf_matrix *matrix; /* From the model to the camera's space. NULL: they are the same. */
    /* Whatever is less than this far in front of the eye is cut away. 0: focal / 1024. */
    double near_distance;
    /* Optional, instead of `focal` and `vanishing_point`: from the camera's space to (X, Y, depth, W), which
     * is drawn at (X / W, Y / W) with scale 1 / W. `near_distance` is then the least W, or 0 for 1 / 1024. */
    const spf_matrix *projection;
} spf_camera;

typedef struct spf_projected {
    spf_point point;
    double depth, scale;
} spf_projected;

/* False, with `projected` unchanged, if the point is cut away or has no finite place. */
SPF_API bool spf_project(const spf_camera *camera, spf_vec3 point, spf_projected *projected);

/* Lines. */

typedef enum spf_line_style {
    SPF_LINE_SMOOTH, /* Anti-aliased, one pixel wide at any slope. */
    SPF_LINE_SHARP   /* Bresenham's, between the pixels that hold the ends, both included. */
} spf_line_style;

/* Draws source-over on an SPF_RGBA8 image. Swapping the ends changes nothing. The cost is that of the part
 * inside the image. */
SPF_API spf_status spf_draw_line(spf_image image, spf_point from, spf_point to, spf_color color,
                                 spf_line_style style);

/* Meshes. */

/* Numbers that vary across faces, as `count` items of equal size. It is absent if `values` is NULL. */
typedef struct spf_attribute {
    const float *values;
    size_t count;
    const uint32_t *indices; /* An item for each corner of the mesh. NULL: the corner's vertex. */
} spf_attribute;

typedef struct spf_material {
    spf_color color; /* Surfaces are opaque, so alpha is not used. */
    /* Optional: premultiplied SPF_RGBA8, filtered bilinearly and multiplied by the colour. It repeats,
     * (0, 0) is its bottom left corner, and where its alpha is under a half the surface has a hole. */
    const spf_image *texture;
} spf_material;

enum { SPF_MAX_FACE_CORNERS = 100000 };

/* A borrowed view. Faces may be concave, and show from both sides. */
typedef struct spf_mesh {
    const spf_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *corners; /* The vertices of each face in turn. */
    size_t corner_count;
    /* Where each face ends in `corners`, ascending up to `corner_count`. NULL: all faces are triangles. */
    const size_t *face_ends;
    size_t face_count;

    spf_attribute normals; /* x, y, z. If absent, each call that needs them runs spf_mesh_normals(). */
    spf_attribute uvs;     /* u, v. Without them, textures are not used. */
    spf_attribute colors;  /* Red, green and blue from 0 to 1, multiplied by the material's colour. */

    const spf_material *materials; /* NULL: one light grey. */
    size_t material_count;
    const uint32_t *face_materials; /* One for each face. NULL: all have the first. */
} spf_mesh;

/* Writes x, y and z of a unit normal for each corner: the mean over the faces that meet at its position,
 * except across creases of more than 60 degrees. */
SPF_API spf_status spf_mesh_normals(spf_context *context, const spf_mesh *mesh, float *normals);

typedef enum spf_shading {
    SPF_SHADE_SMOOTH,  /* Lit at each pixel, by the interpolated normal. */
    SPF_SHADE_FLAT,    /* Lit by each face's own normal. */
    SPF_SHADE_NORMALS, /* Red, green and blue show how far the normal points right, up and at the eye. */
    SPF_SHADE_DEPTH,   /* From white at the nearest vertex to dark grey at the farthest. */
    SPF_SHADE_UNLIT    /* Colours and textures as they are. */
} spf_shading;

enum { SPF_MAX_SAMPLES = 8 };

typedef struct spf_mesh_options {
    spf_shading shading;
    /* Smooths silhouettes with this many samples along each side of a pixel. 0 or 1: its centre alone. */
    int samples;
    spf_vec3 light; /* Toward the light, in the camera's space. Zero: over the viewer's left shoulder. */
    /* Optional: an SPF_FLOAT32 image of the same window, to be filled with INFINITY before a frame. A surface
     * shows only where it is nearer than this, and leaves here its depth at each pixel's centre. */
    const spf_image *depth;
} spf_mesh_options;

/* Draws the nearest surface at each pixel. A triangle claims the pixels of SPF_PIXELS_CENTER, so that
 * neighbours neither overlap nor leave a crack. An index out of range is SPF_ERROR_ARGUMENT. */
SPF_API spf_status spf_draw_mesh(spf_context *context, spf_image image, const spf_mesh *mesh,
                                 const spf_camera *camera, const spf_mesh_options *options);

typedef struct spf_wireframe_options {
    spf_line_style style;
    /* Optional: from spf_draw_mesh(), to hide the edges behind its surfaces. Its window must hold the
     * image's. A pixel's neighbours take part, so a tile equals the same pixels of the whole grid if its
     * depths reach 2 pixels further on each side. */
    const spf_image *depth;
} spf_wireframe_options;

/* Draws each edge of the faces once. */
SPF_API spf_status spf_draw_wireframe(spf_context *context, spf_image image, const spf_mesh *mesh,
                                      const spf_camera *camera, spf_color color,
                                      const spf_wireframe_options *options);

/* Pixels x0 to x1 - 1 of row y, all on one face. */
typedef struct spf_mesh_span {
    size_t face;
    int32_t y, x0, x1;
    const float *depths; /* At each pixel's centre, from x0. */
    const float *values; /* Value k of pixel x is values[k * stride + x - x0]. */
    size_t stride;
    int thread; /* As in spf_task. */
} spf_mesh_span;

/* False stops the call with SPF_STOPPED. */
typedef bool (*spf_mesh_callback)(void *user, const spf_mesh_span *span);

typedef struct spf_mesh_span_options {
    spf_attribute values; /* To interpolate, perspective-correct. */
    size_t value_count;   /* Numbers in each of its items; any amount. */
    /* Optional, as in spf_mesh_options: only pixels nearer than all before them are reported. */
    const spf_image *depth;
} spf_mesh_span_options;

/* Reports the pixels of each face within `window`, for the caller to shade. Threads call back at once, but
 * each row belongs to one, and gets its faces in order. The callback must not use the context. */
SPF_API spf_status spf_mesh_spans(spf_context *context, spf_window window, const spf_mesh *mesh,
                                  const spf_camera *camera, const spf_mesh_span_options *options,
                                  spf_mesh_callback callback, void *user);

/* Balls and sprites. */

/* Something flat that faces the viewer. */
typedef struct spf_sprite {
    spf_vec3 position;
    double radius; /* Half its width in pixels, where the scale is 1. */
    spf_color color;
    const spf_image *image; /* Premultiplied SPF_RGBA8, multiplied by the colour. NULL: a lit ball. */
} spf_sprite;

typedef struct spf_sprite_options {
    /* Opacity falls evenly from 1 to 0 between these depths. If they are equal, nothing fades. */
    double fade_start, fade_end;
} spf_sprite_options;

/* Draws source-over from back to front; at equal depths, in order. Those too near are left out. */
SPF_API spf_status spf_draw_sprites(spf_context *context, spf_image image, const spf_sprite *sprites,
                                    size_t count, const spf_camera *camera,
                                    const spf_sprite_options *options);

#endif
