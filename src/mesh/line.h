#ifndef SPF_MESH_LINE_H
#define SPF_MESH_LINE_H

#include <spanfill/mesh.h>

typedef struct spf_plotter {
    spf_image image; /* Checked. */
    spf_color color;
    spf_line_style style;
    /* Optional: whether the point that is `share` of the way along the line is hidden. */
    bool (*hides)(void *user, double share);
    void *user;
} spf_plotter;

/* For finite ends. */
void spf_plot_line(const spf_plotter *plotter, spf_point from, spf_point to);

#endif
