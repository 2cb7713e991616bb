#include <spanfill/mesh.h>

#include <math.h>

spf_matrix spf_matrix_identity(void) {
    return spf_matrix_scaling(1, 1, 1);
}

spf_matrix spf_matrix_translation(double x, double y, double z) {
    return (spf_matrix){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}, {0, 0, 0, 1}}};
}

spf_matrix spf_matrix_scaling(double x, double y, double z) {
    return (spf_matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

static spf_matrix turn(int from_axis, int toward_axis, double angle) {
    spf_matrix turned = spf_matrix_identity();
    turned.m[from_axis][from_axis] = turned.m[toward_axis][toward_axis] = cos(angle);
    turned.m[toward_axis][from_axis] = sin(angle);
    turned.m[from_axis][toward_axis] = -sin(angle);
    return turned;
}

spf_matrix spf_matrix_rotation(double x, double y, double z) {
    return spf_matrix_then(spf_matrix_then(turn(1, 2, x), turn(2, 0, y)), turn(0, 1, z));
}

spf_matrix spf_matrix_then(spf_matrix first, spf_matrix second) {
    spf_matrix product = {0};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                product.m[row][column] += second.m[row][k] * first.m[k][column];
    return product;
}
