#include "base/simd_lanes.h"
#include "raster/mask/sample.h"

static void count_inside(int32_t *changes, int32_t mask, int32_t width, int32_t *inside) {
    vu carry = {0};
    for (int32_t x = 0; x < width; x++) {
        int outside = 0;
        for (int i = 0; i < SPF_SAMPLE_COLUMNS; i += LANES, changes += LANES) {
            vu sums = vu_running_sum((vu)vi_load(changes));
            vi_store(changes, vi_all(0));
            outside += count_bits(mask_bits(vi_equal((vi)(sums + carry) & mask, vi_all(0))));
            carry += (vu)vi_last_everywhere((vi)sums);
        }
        inside[x] += SPF_SAMPLE_COLUMNS - outside;
    }
    *changes = 0;
}

SPF_DEFINE_KERNELS(spf_sample_kernels) = {count_inside};
