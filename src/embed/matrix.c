#include "embed/matrix.h"

#include <dlfcn.h>
#include <dnnl.h>
#include <dnnl_version.h>
#include <float.h>
#include <math.h>

#define LIBRARY_NAME "libdnnl.so." G_STRINGIFY(DNNL_VERSION_MAJOR)

static __typeof__(dnnl_sgemm) *multiply_floats;
static __typeof__(dnnl_gemm_u8s8s32) *multiply_bytes;
static void (*set_thread_count)(int count);

#ifdef __SANITIZE_ADDRESS__
/* GCC 12's leak check misreads the thread-local storage of a library that is loaded late, and may crash. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
#endif

/* Gives what went wrong, or NULL. */
static void *load_library(void *unused G_GNUC_UNUSED)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_LAZY);
    if (!library)
        return g_strdup(dlerror());
    *(void **)&multiply_floats = dlsym(library, "dnnl_sgemm");
    *(void **)&multiply_bytes = dlsym(library, "dnnl_gemm_u8s8s32");
    *(void **)&set_thread_count = dlsym(library, "omp_set_num_threads");
    return NULL;
}

bool matrix_load(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const char *problem = g_once(&once, load_library, NULL);
    return !problem || fail(error, ERROR_NOT_FOUND, "embeddings need the oneDNN library: %s", problem);
}

/* OpenMP keeps this setting for each thread. */
static void stay_on_this_thread(void)
{
    if (set_thread_count)
        set_thread_count(1);
}

/* The arguments are ours, so only a lack of memory can fail, which is fatal everywhere. */
static void expect_success(dnnl_status_t status)
{
    if (status != dnnl_success)
        g_error("oneDNN failed with status %d", (int)status);
}

void matrix_multiply(Shape shape, const float *left, const float *right, float *product)
{
    dnnl_dim_t rows = (dnnl_dim_t)shape.rows;
    dnnl_dim_t columns = (dnnl_dim_t)shape.columns;
    dnnl_dim_t depth = (dnnl_dim_t)shape.depth;
    stay_on_this_thread();
    expect_success(
        multiply_floats('N', 'T', rows, columns, depth, 1, left, depth, right, depth, 0, product, columns));
}

void matrix_multiply_bytes(Shape shape, const uint8_t *left, const int8_t *right, int32_t *product)
{
    dnnl_dim_t rows = (dnnl_dim_t)shape.rows;
    dnnl_dim_t columns = (dnnl_dim_t)shape.columns;
    dnnl_dim_t depth = (dnnl_dim_t)shape.depth;
    stay_on_this_thread();
    expect_success(multiply_bytes('N', 'T', 'F', rows, columns, depth, 1, left, depth, 0, right, depth, 0, 0,
                                  product, columns, &(int32_t){0}));
}

VECTORIZED float left_bytes_unit(const float *row, size_t width)
{
    float peak = FLT_EPSILON;
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < width; i++)
        peak = fabsf(row[i]) > peak ? fabsf(row[i]) : peak;
    return peak / BYTE_MAX;
}

VECTORIZED float right_bytes_unit(const float *row, size_t width)
{
    float peak = FLT_EPSILON;
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < width / 2; i++) {
        float sum = fabsf(row[2 * i] + row[2 * i + 1]);
        peak = sum > peak ? sum : peak;
    }
    return MAX(peak / BYTE_MAX, left_bytes_unit(row, width));
}

/* A cast rounds towards 0, so the value is made positive first. */
static inline int round_to_left_byte(float value)
{
    return (int)(value + (BYTE_ZERO + 0.5F));
}

VECTORIZED void round_to_left_bytes(const float *restrict row, size_t width, float unit,
                                    uint8_t *restrict bytes)
{
    float scale = 1 / unit;
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)round_to_left_byte(row[i] * scale);
}

VECTORIZED void round_to_right_bytes(const float *restrict row, size_t width, float unit,
                                     int8_t *restrict bytes)
{
    float scale = 1 / unit;
    for (size_t i = 0; i < width; i++)
        bytes[i] = (int8_t)(round_to_left_byte(row[i] * scale) - BYTE_ZERO);
}

VECTORIZED int32_t right_bytes_offset(const int8_t *bytes, size_t width)
{
    int32_t sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += bytes[i];
    return sum * BYTE_ZERO;
}

/* One stage of a Walsh-Hadamard transform, in the form whose stages are all alike. */
VECTORIZED static void butterfly(const float *restrict from, size_t half, float *restrict to)
{
    for (size_t i = 0; i < half; i++) {
        to[2 * i] = from[i] + from[half + i];
        to[2 * i + 1] = from[i] - from[half + i];
    }
}

void row_spread(float *row, size_t width, float *scratch)
{
    for (int gain = 1; gain < ROW_SPREAD_GAIN; gain *= 2) {
        butterfly(row, width / 2, scratch);
        butterfly(scratch, width / 2, row);
    }
}
