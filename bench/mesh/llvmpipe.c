/* llvmpipe gets every advantage: floats in vertex buffers, light on one side and only at the vertices, and a
 * framebuffer of its own that is not copied out. */
#include "mesh/llvmpipe.h"

#ifdef HAVE_OSMESA

#include "support/measure.h"
#include "support/memory.h"

#include <GL/osmesa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GL_FUNCTION(type, name) type name = (type)OSMesaGetProcAddress(#name)

static void attach(GLenum attachment, GLenum format, int width, int height) {
    GL_FUNCTION(PFNGLGENRENDERBUFFERSPROC, glGenRenderbuffers);
    GL_FUNCTION(PFNGLBINDRENDERBUFFERPROC, glBindRenderbuffer);
    GL_FUNCTION(PFNGLRENDERBUFFERSTORAGEPROC, glRenderbufferStorage);
    GL_FUNCTION(PFNGLFRAMEBUFFERRENDERBUFFERPROC, glFramebufferRenderbuffer);
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

const char *llvmpipe_start(int threads, int width, int height) {
    /* The count is of threads besides the caller's, which does the vertices. With 0, that one does it all. */
    char count[16];
    (void)snprintf(count, sizeof count, "%d", threads == 1 ? 0 : threads);
    setenv("LP_NUM_THREADS", count, 1);
    static uint32_t unused_window;
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 0, 0, 0, NULL);
    if (!context || !OSMesaMakeCurrent(context, &unused_window, GL_UNSIGNED_BYTE, 1, 1))
        return NULL;
    GL_FUNCTION(PFNGLBINDFRAMEBUFFERPROC, glBindFramebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height);
    glViewport(0, 0, width, height);
    const GLenum features[] = {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_RESCALE_NORMAL};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        glEnable(features[i]);
    glLightfv(GL_LIGHT0, GL_POSITION, (const GLfloat[]){-2, -6, -7, 0});
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return strstr(renderer, "llvmpipe") ? renderer : NULL;
}

static void upload(GLenum target, GLuint buffer, const void *data, size_t size) {
    GL_FUNCTION(PFNGLBINDBUFFERPROC, glBindBuffer);
    GL_FUNCTION(PFNGLBUFFERDATAPROC, glBufferData);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void upload_mesh(const spf_mesh *mesh) {
    float(*positions)[3] = must_allocate(mesh->vertex_count, sizeof *positions);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        spf_vec3 at = mesh->vertices[i];
        memcpy(positions[i], (float[3]){(float)at.x, (float)at.y, (float)at.z}, sizeof *positions);
    }
    upload(GL_ARRAY_BUFFER, 1, positions, mesh->vertex_count * sizeof *positions);
    glVertexPointer(3, GL_FLOAT, 0, NULL);
    upload(GL_ARRAY_BUFFER, 2, mesh->normals.values, mesh->vertex_count * sizeof *positions);
    glNormalPointer(GL_FLOAT, 0, NULL);
    upload(GL_ELEMENT_ARRAY_BUFFER, 3, mesh->corners, mesh->corner_count * sizeof *mesh->corners);
    free(positions);
}

static void draw(void *user) {
    const spf_mesh *mesh = user;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, (GLsizei)mesh->corner_count, GL_UNSIGNED_INT, NULL);
    glFinish();
}

double llvmpipe_ms(const spf_mesh *mesh, const spf_camera *camera, spf_image image) {
    upload_mesh(mesh);
    double per_z = 1 / camera->focal;
    spf_matrix projection = {
        {{2.0 / image.width}, {0, 2.0 / image.height}, {0, 0, per_z / 2}, {0, 0, per_z, 1}}};
    glMatrixMode(GL_PROJECTION);
    glLoadTransposeMatrixd(*projection.m);
    glMatrixMode(GL_MODELVIEW);
    glLoadTransposeMatrixd(*camera->matrix->m);
    /* The first frame compiles the shaders. */
    draw((void *)mesh);
    double ms = least_ms((timed_job){draw, NULL, (void *)mesh, 500});
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels);
    return ms;
}

#else

const char *llvmpipe_start(int threads, int width, int height) {
    (void)threads, (void)width, (void)height;
    return NULL;
}

double llvmpipe_ms(const spf_mesh *mesh, const spf_camera *camera, spf_image image) {
    (void)mesh, (void)camera, (void)image;
    return 0;
}

#endif
