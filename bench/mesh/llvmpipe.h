/* The same frame through OpenGL, on Mesa's llvmpipe. */
#ifndef BENCH_MESH_LLVMPIPE_H
#define BENCH_MESH_LLVMPIPE_H

#include <spanfill/mesh.h>

/* Once in a process. Returns the renderer's name, or NULL if llvmpipe is not there. */
const char *llvmpipe_start(int threads, int width, int height);

/* The least time for a frame, which is left in `image`. The mesh has triangles, and a normal for each vertex.
 */
double llvmpipe_ms(const spf_mesh *mesh, const spf_camera *camera, spf_image image);

#endif
