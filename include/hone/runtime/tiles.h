/* For loops that run in another order. */
#ifndef HONE_TILES_1
#define HONE_TILES_1

#include "loops.h"

/* A build may define these. Any value from 1 to 65536 gives the same results.
 */
#ifndef HONE_TILE_BYTES /* The width of a tile of registers. */
#if defined(__AVX512F__) && defined(__clang__)
#define HONE_TILE_BYTES 256
#elif defined(__AVX__)
#define HONE_TILE_BYTES 128
#else
#define HONE_TILE_BYTES 64
#endif
#endif
#ifndef HONE_TILE_ROWS /* Its height. */
#if defined(__clang__) && defined(__x86_64__) && !defined(__AVX512F__)
#define HONE_TILE_ROWS 2
#else
#define HONE_TILE_ROWS 4
#endif
#endif
#ifndef HONE_TILE_LANE_BYTES /* The width of a single row of registers. */
#ifdef __AVX__
#define HONE_TILE_LANE_BYTES 256
#else
#define HONE_TILE_LANE_BYTES 128
#endif
#endif
#ifndef HONE_TILE_JAM /* Iterations that run side by side. */
#define HONE_TILE_JAM 4
#endif
#ifndef HONE_TILE_SUMS /* The same, where each is a simple sum. */
#define HONE_TILE_SUMS 8
#endif
#ifndef HONE_TILE_STRIP /* Columns that are swept together. */
#define HONE_TILE_STRIP 1024
#endif
#ifndef HONE_TILE_SHARE /* The same, where threads may take a strip each. */
#define HONE_TILE_SHARE 256
#endif
#ifndef HONE_TILE_CHUNK /* The same, where each has many variables. */
#define HONE_TILE_CHUNK 64
#endif
#ifndef HONE_TILE_LINE /* The side of a tile in the cache. */
#define HONE_TILE_LINE 32
#endif
#ifndef HONE_TILE_FRONT /* The side of a tile of rows on a wavefront. */
#define HONE_TILE_FRONT 16
#endif
#ifndef HONE_TILE_STEPS /* Steps of a stencil that share a pass. */
#define HONE_TILE_STEPS 8
#endif
#define HONE_ELEMENTS(bytes_, size_) ((int)(((bytes_) + (size_) - 1) / (size_)))
#define HONE_CELLS(array_) ((int)(sizeof(array_) / sizeof((array_)[0])))

#if defined(__CUDACC__) || defined(__NVCOMPILER) ||                            \
    (!defined(__clang__) && __GNUC__ < 8)
#define HONE_TILED
#define HONE_UNROLL(count_)
#define HONE_INDEPENDENT
#elif defined(__clang__)
#define HONE_TILED
#define HONE_UNROLL(count_) HONE_PRAGMA(GCC unroll count_)
#define HONE_INDEPENDENT
#else
/* GCC cannot see which cells a tile uses, or that a small array has no tile. */
#define HONE_TILED                                                             \
  HONE_IGNORE("-Wmaybe-uninitialized")                                         \
  HONE_IGNORE("-Wuninitialized")                                               \
  HONE_IGNORE("-Warray-bounds")                                                \
  HONE_IGNORE("-Waggressive-loop-optimizations")                               \
  HONE_IGNORE("-Wstringop-overflow")                                           \
  HONE_IGNORE("-Wstringop-overread")                                           \
  HONE_IGNORE("-Wunused-variable")                                             \
  HONE_IGNORE("-Wunused-but-set-variable")                                     \
  HONE_IGNORE("-Wsign-compare") HONE_IGNORE("-Wmisleading-indentation")
#define HONE_UNROLL(count_) HONE_PRAGMA(GCC unroll count_)
#define HONE_INDEPENDENT HONE_PRAGMA(GCC ivdep)
#endif
#define HONE_UNROLLED HONE_UNROLL(16)
/* Too few to unroll the loop before it is vectorised, and enough afterwards. */
#define HONE_VECTORS HONE_INDEPENDENT HONE_UNROLL(4)
#define HONE_WIDE_VECTORS HONE_INDEPENDENT HONE_UNROLL(8)

/* Keeps each sum in a register of its own. Compilers would gather or shuffle
   their operands into vectors, which is slower than one sum at a time. */
#if defined(__clang__) && defined(__SSE2__) && !defined(__CUDACC__)
#define HONE_SCALAR(T_, cell_)                                                 \
  if (sizeof cell_ == sizeof(T_)) {                                            \
    T_ value_;                                                                 \
    __builtin_memcpy(&value_, &cell_, sizeof value_);                          \
    __asm__("" : "+x"(value_));                                                \
    __builtin_memcpy(&cell_, &value_, sizeof value_);                          \
  }
#define HONE_SCALARS(tile_)                                                    \
  HONE_UNROLLED for (int at_ = 0; at_ < HONE_CELLS(tile_); at_++){             \
      HONE_SCALAR(float, tile_[at_]) HONE_SCALAR(double, tile_[at_])}(void)0
#elif !defined(__clang__) && !defined(__CUDACC__) && !defined(__NVCOMPILER)
/* GCC does well with two lanes. */
#ifdef __AVX__
#define HONE_SCALARS(tile_) __asm__("" : :)
#else
#define HONE_SCALARS(tile_)                                                    \
  if (sizeof tile_[0] < 8)                                                     \
  __asm__("" : :)
#endif
#else
#define HONE_SCALARS(tile_) (void)0
#endif

/* Hides how a counter moves. Clang tests for overlap outside its loop, and that
   test fails if rows go backwards, or if any two meet. */
#if defined(__clang__) && !defined(__CUDACC__)
#define HONE_OPAQUE(counter_) __asm__("" : "+r"(counter_))
#else
#define HONE_OPAQUE(counter_) (void)0
#endif

/* GCC would doubt that the tile had a value, in the code that follows. */
#if defined(__clang__) || defined(__CUDACC__) || defined(__NVCOMPILER)
#define HONE_IS_SET(variable_) (void)0
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#define HONE_IS_SET(variable_) __asm__("" : "+g"(variable_))
#pragma GCC diagnostic pop
#endif

/* The loops compute in int. With sizes below 2^27, that cannot overflow. */
#define HONE_IS_SIZE(v_)                                                       \
  (HONE_SAME_TYPE(v_, int) && (unsigned)(v_) + (1u << 27) < 1u << 28)
#define HONE_READ(to_, ...)                                                    \
  (to_ = (int)(__VA_ARGS__),                                                   \
   (unsigned long long)(__VA_ARGS__) + (1u << 27) < 1u << 28 &&                \
       (to_ > 0) == ((__VA_ARGS__) > 0))
HONE_INLINE int hone_lesser(int a_, int b_) { return a_ < b_ ? a_ : b_; }
HONE_INLINE int hone_greater(int a_, int b_) { return a_ > b_ ? a_ : b_; }

/* Points panel_ at so many rows, on a cache line. Fails if memory is short. */
#ifndef HONE_TILE_PANEL_LIMIT
#define HONE_TILE_PANEL_LIMIT (16 << 20)
#endif
#define HONE_BORROW(panel_, rows_)                                             \
  ((panel_ = (__typeof__(panel_))hone_borrow(rows_, sizeof *panel_,            \
                                             HONE_TILE_PANEL_LIMIT)) != 0)
#if defined(__linux__) && !defined(__ANDROID__) && __STDC_HOSTED__
HONE_INLINE void *hone_borrow(long rows_, unsigned long bytes_,
                              unsigned long limit_) {
  volatile int *const error_ = hone_errno();
  const int before_ = *error_;
  unsigned char *const start_ =
      (unsigned long)rows_ > limit_ / bytes_
          ? 0
          : (unsigned char *)__builtin_malloc(rows_ * bytes_ + 64);
  const int skipped_ = 64 - (int)((__UINTPTR_TYPE__)start_ % 64);
  *error_ = before_;
  if (!start_)
    return start_;
  start_[skipped_ - 1] = (unsigned char)skipped_;
  return start_ + skipped_;
}
HONE_INLINE void hone_give_back(void *panel_) {
  volatile int *const error_ = hone_errno();
  const int before_ = *error_;
  if (panel_)
    __builtin_free((unsigned char *)panel_ - ((unsigned char *)panel_)[-1]);
  *error_ = before_;
}
#else
#define hone_borrow(rows_, bytes_, limit_) ((void *)0)
#define hone_give_back(panel_) ((void)(panel_))
#endif

#endif
