#pragma clang system_header
// What nvcc has without any header.

// nvcc declares these for host code too. Templates, so that a program's own
// overloads and those of std win.
#define HONE_HOST_PAIR(Name, Op, A, B)                                         \
  template <int = 0>                                                           \
  __attribute__((host)) inline decltype((A)0 + (B)0) Name(A __a, B __b) {      \
    return __a Op __b ? __a : __b;                                             \
  }
#define HONE_HOST(A, B)                                                        \
  HONE_HOST_PAIR(min, <, A, B) HONE_HOST_PAIR(max, >, A, B)
#define HONE_HOST_MIXED(A, B)                                                  \
  HONE_HOST(A, A) HONE_HOST(A, B) HONE_HOST(B, A) HONE_HOST(B, B)
HONE_HOST_MIXED(int, unsigned)
HONE_HOST_MIXED(long, unsigned long)
HONE_HOST_MIXED(long long, unsigned long long)
HONE_HOST_MIXED(float, double)
#undef HONE_HOST_MIXED
#undef HONE_HOST
#undef HONE_HOST_PAIR
// For nvcc this implies __device__. Clang ignores it.
#undef __managed__
#define __managed__ __attribute__((device))

// Clang would ignore that it sets the size of a block.
#undef __block_size__
#define __block_size__(...) __attribute__((annotate("block_size")))

// Loads and stores with a hint for the cache. Threads use those that bypass L1
// to signal each other, so these count as volatile.
template <class __T> struct __hone_same {
  typedef __T __type;
};
#define HONE_LOAD(Name, Signal)                                                \
  template <class __T> __attribute__((device)) __T Name(const __T *__p) {      \
    Signal;                                                                    \
    return *__p;                                                               \
  }
#define HONE_STORE(Name, Signal)                                               \
  template <class __T>                                                         \
  __attribute__((device)) void Name(__T *__p,                                  \
                                    typename __hone_same<__T>::__type __v) {   \
    Signal;                                                                    \
    *__p = __v;                                                                \
  }
#define HONE_SIGNAL (void)+*(const volatile char *)__p
HONE_LOAD(__ldca, )
HONE_LOAD(__ldcs, )
HONE_LOAD(__ldlu, )
HONE_LOAD(__ldcg, HONE_SIGNAL)
HONE_LOAD(__ldcv, HONE_SIGNAL)
HONE_STORE(__stwb, )
HONE_STORE(__stcs, )
HONE_STORE(__stcg, HONE_SIGNAL)
HONE_STORE(__stwt, HONE_SIGNAL)
#undef HONE_SIGNAL
#undef HONE_STORE
#undef HONE_LOAD

// The atomics that are built into nvcc since 12.8. They stay unknown code.
#if CUDART_VERSION >= 12080
enum __hone_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __hone_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define HONE_ATOMIC(Result, Name)                                              \
  template <class __T, class... __Rest>                                        \
  __attribute__((device)) Result __nv_atomic_##Name(const volatile __T *,      \
                                                    __Rest...);
#define HONE_UPDATE(Name) HONE_ATOMIC(void, Name) HONE_ATOMIC(__T, fetch_##Name)
HONE_UPDATE(add)
HONE_UPDATE(sub)
HONE_UPDATE(and)
HONE_UPDATE(or)
HONE_UPDATE(xor)
HONE_UPDATE(min)
HONE_UPDATE(max)
HONE_ATOMIC(void, load)
HONE_ATOMIC(__T, load_n)
HONE_ATOMIC(void, store)
HONE_ATOMIC(void, store_n)
HONE_ATOMIC(void, exchange)
HONE_ATOMIC(__T, exchange_n)
HONE_ATOMIC(bool, compare_exchange)
HONE_ATOMIC(bool, compare_exchange_n)
template <int = 0>
__attribute__((device)) void __nv_atomic_thread_fence(int, int = 0);
#undef HONE_UPDATE
#undef HONE_ATOMIC
#endif

// Otherwise cooperative groups has clusters only under nvcc.
#if CUDART_VERSION >= 12000 && !defined(_CG_CLUSTER_INTRINSICS_AVAILABLE)
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif
