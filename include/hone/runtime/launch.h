/* Kernel launches. Needs CUDA 10; extents of allocations need CUDA 11.3. */
#if defined(__CUDACC__) && !defined(HONE_LAUNCH_1)
#define HONE_LAUNCH_1

#include "guard.h"

enum { HONE_X = 1, HONE_Y = 2, HONE_Z = 4 };

/* Each unit has its own copy of what calls CUDA. A library may have another
   runtime, and a unit another default stream. */
#define HONE_OWN __attribute__((__always_inline__))

/* The largest block that a kernel can have, which does not change; or 0. */
static inline int hone_most_threads(const void *kernel_) {
  static thread_local struct {
    const void *kernel_;
    int device_, most_;
  } known_[61];
  auto &own_ = known_[(__UINTPTR_TYPE__)kernel_ % 61];
  int device_;
  if (cudaGetDevice(&device_) != cudaSuccess)
    return 0;
  if (own_.kernel_ != kernel_ || own_.device_ != device_) {
    cudaFuncAttributes all_;
    if (cudaFuncGetAttributes(&all_, kernel_) != cudaSuccess)
      return 0;
    own_ = {kernel_, device_, all_.maxThreadsPerBlock};
  }
  return own_.most_;
}

struct hone_axes {
  hone_range x, y, z;
};

/* What stands between <<< and >>>. Nothing here clears CUDA's last error, and
   a call fails only where the launch would fail too. */
struct hone_launch {
  dim3 hone_grid, hone_block;
  size_t hone_shared;
  cudaStream_t hone_stream;
  /* The values that the built-in variables take. */
  hone_axes gridDim, blockDim, blockIdx, threadIdx;

  hone_launch(dim3 grid_, dim3 block_, size_t shared_ = 0,
              cudaStream_t stream_ = 0)
      : hone_grid(grid_), hone_block(block_), hone_shared(shared_),
        hone_stream(stream_), gridDim{grid_.x, grid_.y, grid_.z},
        blockDim{block_.x, block_.y, block_.z}, blockIdx(hone_indices(grid_)),
        threadIdx(hone_indices(block_)) {}

  static hone_axes hone_indices(dim3 size_) {
    return {hone_span(0, size_.x - 1LL), hone_span(0, size_.y - 1LL),
            hone_span(0, size_.z - 1LL)};
  }
  static bool hone_within(dim3 size_, int axes_) {
    return (axes_ & HONE_X || size_.x == 1) &&
           (axes_ & HONE_Y || size_.y == 1) && (axes_ & HONE_Z || size_.z == 1);
  }
  /* Threads that differ only along an axis that the kernel ignores race. */
  bool hone_extends_only(int grid_, int block_) const {
    return hone_within(hone_grid, grid_) && hone_within(hone_block, block_);
  }

  /* Whether this launch may go to the clone in place of the original. */
  template <class F_>
  HONE_OWN bool
  hone_suits(F_ *clone_,
             typename hone_types<F_, F_>::hone_first *original_) const {
    return hone_admits((const void *)clone_, (const void *)original_);
  }
  HONE_OWN bool hone_admits(const void *clone_, const void *original_) const {
    /* A graph would freeze the choice, while its arguments can be replaced. */
    cudaStreamCaptureStatus capture_;
    if (cudaStreamIsCapturing(hone_stream, &capture_) != cudaSuccess ||
        capture_ != cudaStreamCaptureStatusNone)
      return false;
    /* The clone may need more registers, and lacks the original's settings. */
    const hone_int threads_ = 1ULL * hone_block.x * hone_block.y * hone_block.z;
    if (hone_shared == 0)
      return threads_ <= 256 || (threads_ <= hone_most_threads(clone_) &&
                                 threads_ <= hone_most_threads(original_));
    cudaFuncAttributes a_, b_;
    return cudaFuncGetAttributes(&a_, clone_) == cudaSuccess &&
           cudaFuncGetAttributes(&b_, original_) == cudaSuccess &&
           threads_ <= a_.maxThreadsPerBlock &&
           threads_ <= b_.maxThreadsPerBlock &&
           a_.maxDynamicSharedSizeBytes == b_.maxDynamicSharedSizeBytes &&
           a_.preferredShmemCarveout == b_.preferredShmemCarveout;
  }
};

template <int I_, class T_, class... Rest_>
struct hone_nth : hone_nth<I_ - 1, Rest_...> {};
template <class T_, class... Rest_> struct hone_nth<0, T_, Rest_...> {
  typedef T_ hone_type;
};

/* One element of cudaLaunchKernel's array, as the kernel's parameter. */
template <int I_, class... All_,
          class T_ = typename hone_nth<I_, All_...>::hone_type>
T_ hone_argument(void (*)(All_...), void **all_) {
  alignas(T_) unsigned char bytes_[sizeof(T_)];
  return *(T_ *)__builtin_memcpy(bytes_, all_[I_], sizeof(T_));
}

/* The addresses of a __device__ variable. */
template <class T_> static hone_range hone_symbol(const T_ &variable_) {
  void *at_;
  if (cudaGetSymbolAddress(&at_, variable_) != cudaSuccess)
    return hone_any();
  return HONE_BYTES(at_, sizeof variable_, 0);
}

/* cuPointerGetAttributes, reached without cuda.h or -lcuda. */
typedef int (*hone_query)(unsigned, const int *, void **, unsigned long long);
static inline hone_query hone_find_query() {
  void *found_ = 0;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuPointerGetAttributes", &found_, 11030,
                                   cudaEnableDefault);
#elif CUDART_VERSION >= 11030
  cudaGetDriverEntryPoint("cuPointerGetAttributes", &found_, cudaEnableDefault);
#endif
  return (hone_query)found_;
}
/* The allocation that holds an address, or nothing if the driver knows none.
   Asked every time, since freed addresses come back. */
static inline hone_range hone_allocation_at(hone_int address_) {
  static const hone_query query_ = hone_find_query();
  const int which_[] = {11 /* RANGE_START_ADDR */, 12 /* RANGE_SIZE */};
  unsigned long long start_ = 0;
  size_t size_ = 0;
  void *answers_[] = {&start_, &size_};
  if (!query_ || query_(2, which_, answers_, address_) != 0 || size_ == 0)
    return hone_none();
  return hone_bytes(start_, size_, 0);
}
/* A reservation takes whole pages, whose size is a power of two. */
static inline bool hone_may_be_reserved(hone_range all_) {
  const hone_int size_ = all_.hi_ - all_.lo_ + 1;
  return size_ % 4096 == 0 || (size_ & (size_ - 1)) == 0;
}
/* Cuts addresses without bounds down to the allocation that p_ points into. */
#define HONE_ALLOCATED(p_, unit_, at_)                                         \
  hone_allocated(HONE_ADDRESS(p_), HONE_BYTES(p_, unit_, at_))
static inline hone_range hone_allocated(hone_range base_, hone_range bytes_) {
  if (hone_empty(bytes_) || hone_finite(bytes_) || !hone_finite(base_))
    return bytes_;
  if (base_.lo_ == 0)
    return hone_none();
  hone_range whole_ = hone_allocation_at(base_.lo_);
  if (hone_empty(whole_))
    return bytes_;
  bool may_go_on_ = hone_may_be_reserved(whole_);
  /* The start of one allocation may be meant as the end of another. */
  if (whole_.lo_ == base_.lo_ && bytes_.lo_ < base_.lo_) {
    const hone_range before_ = hone_allocation_at(base_.lo_ - 1);
    may_go_on_ |= !hone_empty(before_) && hone_may_be_reserved(before_);
    whole_ = hone_either(whole_, before_);
  }
  /* One array may fill several reservations that touch. */
  for (int up_ = 0, left_ = 8; may_go_on_ && up_ < 2; ++up_)
    while (up_ ? whole_.hi_ < bytes_.hi_ : bytes_.lo_ < whole_.lo_) {
      const hone_range next_ =
          hone_allocation_at(up_ ? whole_.hi_ + 1 : whole_.lo_ - 1);
      if (hone_empty(next_) || !hone_may_be_reserved(next_))
        break;
      if (--left_ < 0)
        return bytes_;
      whole_ = hone_either(whole_, next_);
    }
  return hone_both(bytes_, whole_);
}

#endif

#if defined(__CUDACC__) && !defined(HONE_LAUNCHER)
/* Defines the class that launches fast_ if the guard holds, or else kernel_. */
#define HONE_LAUNCHER(name_, class_, kernel_, fast_, parameters_, arguments_,  \
                      ...)                                                     \
  namespace {                                                                  \
  struct class_ : hone_launch {                                                \
    using hone_launch::hone_launch;                                            \
    HONE_UNUSED void operator() parameters_ const {                            \
      HONE_SAME_SIGNATURE(kernel_, (void(*) parameters_)0);                    \
      if (HONE_CHOOSE(name_, hone_suits(fast_, kernel_) && __VA_ARGS__))       \
        fast_<<<hone_grid, hone_block, hone_shared, hone_stream>>> arguments_; \
      else                                                                     \
        kernel_<<<hone_grid, hone_block, hone_shared, hone_stream>>>           \
            arguments_;                                                        \
    }                                                                          \
  };                                                                           \
  }                                                                            \
  static_assert(sizeof &class_::operator(), "counts as a use")
#endif

/* Pointers in a kernel's structs, and in its lambdas. */
#if defined(__CUDACC__) && !defined(HONE_CAPTURES_2)
#define HONE_CAPTURES_2

#define HONE_POINTEE(p_) typename hone_pointee<decltype(p_)>::hone_type
template <class P_> struct hone_pointee {
  typedef void hone_type;
};
template <class T_> struct hone_pointee<T_ *> {
  typedef T_ hone_type;
};

/* A functor that runs the version of its operator(). */
template <class F_> struct hone_version_of : F_ {
  static_assert(sizeof &F_::operator(), "stops the build if it gets overloads");
  explicit hone_version_of(const F_ &functor_) : F_(functor_) {}
  template <class... A_> __device__ void operator()(A_ &&...arguments_) const {
    F_::hone_version(static_cast<A_ &&>(arguments_)...);
  }
};
template <class F_> hone_version_of<F_> hone_versioned(const F_ &functor_) {
  return hone_version_of<F_>(functor_);
}

static inline hone_range hone_allocation_of(const volatile void *p_) {
  return hone_allocated(HONE_ADDRESS(p_), hone_any());
}
/* A kernel on a small array takes less time than the guard's queries. */
static inline bool hone_repays_queries(const volatile void *p_) {
#ifdef HONE_ALWAYS
  return (void)p_, true;
#else
  const hone_range all_ = hone_allocation_at((__UINTPTR_TYPE__)p_);
  return !hone_empty(all_) && all_.hi_ - all_.lo_ >= 4 << 20;
#endif
}

#endif
