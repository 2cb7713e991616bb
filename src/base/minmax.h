#ifndef SPF_BASE_MINMAX_H
#define SPF_BASE_MINMAX_H

/* These evaluate their arguments more than once. */
#define SPF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SPF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SPF_CLAMP(value, low, high) SPF_MIN(SPF_MAX(value, low), high)

#endif
