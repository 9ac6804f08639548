/* What a driver needs. It is a unit of its own, so that the compiler of a kernel sees neither the
   allocations nor the sizes. */
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each declares an array that counts as a result. Reals are drawn from [0.5, 1.5). */
#define DOUBLES(name, count) ARRAY(double, name, count), fill_doubles(name, count)
#define FLOATS(name, count) ARRAY(float, name, count), fill_floats(name, count)
#define INTS(name, count, limit) ARRAY(int, name, count), fill_ints(name, count, limit)
#define ARRAY(type, name, count)                      \
  type *name = (type *)malloc((count) * sizeof(type)); \
  watch(name, (count) * sizeof(type))

void watch(void *array, size_t bytes);
void fill_doubles(double *array, size_t count);
void fill_floats(float *array, size_t count);
void fill_ints(int *array, size_t count, int limit);
/* The CSR pattern of a square matrix with 1 to `longest` entries in each row. */
void fill_pattern(int rows, int longest, int *start, int *column);

/* `while (again()) kernel(...);` prints a hash of the arrays after the first call, and on standard
   error the CPU time of a call in the fastest batch. */
int again(void);

#ifdef __cplusplus
}
#endif
