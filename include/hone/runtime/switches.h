/* clang-format off */
/* Which builds have generated code, and how an edit to its original shows. */
#ifndef HONE_SWITCHES_2
#define HONE_SWITCHES_2

#define HONE_PRAGMA(...) _Pragma(#__VA_ARGS__)

#if defined(__GNUC__) &&                                                       \
    ((defined(__cplusplus) && __cplusplus >= 201103L) ||                       \
     (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L))
#define HONE_COMPILES 1
#else
#define HONE_COMPILES 0
#endif

/* A build for a debugger runs the author's text alone. */
#if defined(HONE_ALWAYS) || defined(__OPTIMIZE__) || defined(__NVCOMPILER)
#define HONE_OPTIMISED 1
#else
#define HONE_OPTIMISED 0
#endif
#if defined(HONE_ALWAYS) || !defined(__CUDACC_DEBUG__)
#define HONE_DEVICE_OPTIMISED 1
#else
#define HONE_DEVICE_OPTIMISED 0
#endif
#if HONE_COMPILES &&                                                           \
    (defined(HONE_TRACE) || (HONE_OPTIMISED && !defined(HONE_DISABLE)))
#define HONE_ON 1
#else
#define HONE_ON 0
#endif
/* Whether a host function's macros may make it a device's too. */
#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define HONE_HAS_DEVICE 1
#else
#define HONE_HAS_DEVICE 0
#endif

/* Where the fast code is a copy, the author's text is the argument of one of
   these. It is compiled, and HONE_PROVED compares it with the text that the
   copy was made from. Where they are off they take no argument, so that GCC
   keeps the text's line numbers. */
#define HONE_IS_TEXT(a_, b_) (__extension__ !__builtin_strcmp(a_, b_))
#ifndef __GNUC__
#define HONE_OPENED(...) __VA_ARGS__
#define HONE_PROVED_OR(text_) 1) HONE_OPENED text_ if (0
#elif HONE_ON
#define HONE_PROVED_OR(text_) HONE_PROVED(#text_) || __extension__ text_
#else
#define HONE_PROVED_OR __extension__
#endif

/* The same for a statement that hands a lambda to a kernel. */
#if defined(__CUDACC__) && HONE_COMPILES &&                                    \
    (defined(HONE_TRACE) || (HONE_DEVICE_OPTIMISED && !defined(HONE_DISABLE)))
#define HONE_DEVICE_ON 1
#define HONE_DEVICE_PROVED_OR(text_) HONE_PROVED(#text_) || __extension__ text_
#else
#define HONE_DEVICE_ON 0
#define HONE_DEVICE_PROVED_OR __extension__
#endif

/* For a member, from its name on. Another follows it, and tells. */
#if HONE_DEVICE_ON
#define HONE_WATCH_MEMBER(name_, ...)                                          \
  __VA_ARGS__ static int name_() { return HONE_PROVED(#__VA_ARGS__); }
#else
#define HONE_WATCH_MEMBER(name_, ...) __VA_ARGS__
#endif

/* For a function's body. It ends the function, and starts one that tells. */
#ifndef __GNUC__
#define __extension__
#define HONE_WATCH(text_) HONE_OPENED text_
#elif HONE_ON || defined(__clang__) || (defined(__CUDACC__) && HONE_DEVICE_OPTIMISED)
#define HONE_WATCH(text_) text_; HONE_PROVED(#text_)
#define HONE_WITNESS(name_, a_, b_)                                            \
  } static __inline__ __attribute__((__unused__)) int name_(void) {            \
    return HONE_IS_TEXT(a_, b_)
#define HONE_UNEDITED(name_) name_()
#else
#define HONE_WATCH HONE_PROVED("")
#define HONE_WITNESS(name_, a_, b_)
#define HONE_UNEDITED(name_) 0
#endif

/* Warnings are for the author's text, so generated text stands between these. */
#define HONE_IGNORE(w_) HONE_PRAGMA(GCC diagnostic ignored w_)
#if defined(__clang__)
#define HONE_QUIET HONE_PRAGMA(GCC diagnostic push) HONE_IGNORE("-Weverything")
#define HONE_LOUD HONE_PRAGMA(GCC diagnostic pop)
#elif defined(__GNUC__) && !defined(__NVCOMPILER)
#define HONE_QUIET                                                             \
  HONE_PRAGMA(GCC diagnostic push) HONE_IGNORE("-Wpragmas")                    \
  HONE_IGNORE("-Waggregate-return") HONE_IGNORE("-Warith-conversion")          \
  HONE_IGNORE("-Wbad-function-cast") HONE_IGNORE("-Wc++-compat")               \
  HONE_IGNORE("-Wcast-align") HONE_IGNORE("-Wcast-qual")                       \
  HONE_IGNORE("-Wconditionally-supported") HONE_IGNORE("-Wconversion")         \
  HONE_IGNORE("-Wdeclaration-after-statement")                                 \
  HONE_IGNORE("-Wdeprecated-declarations")                                     \
  HONE_IGNORE("-Wdouble-promotion") HONE_IGNORE("-Wduplicated-branches")       \
  HONE_IGNORE("-Wduplicated-cond") HONE_IGNORE("-Weffc++")                     \
  HONE_IGNORE("-Wfloat-conversion") HONE_IGNORE("-Wfloat-equal")               \
  HONE_IGNORE("-Winline") HONE_IGNORE("-Wjump-misses-init")                    \
  HONE_IGNORE("-Wlogical-op") HONE_IGNORE("-Wlong-long")                       \
  HONE_IGNORE("-Wnull-dereference") HONE_IGNORE("-Wold-style-cast")            \
  HONE_IGNORE("-Woverlength-strings") HONE_IGNORE("-Wpadded")                  \
  HONE_IGNORE("-Wpedantic") HONE_IGNORE("-Wredundant-decls")                   \
  HONE_IGNORE("-Wshadow") HONE_IGNORE("-Wshadow=compatible-local")             \
  HONE_IGNORE("-Wshadow=local") HONE_IGNORE("-Wsign-conversion")               \
  HONE_IGNORE("-Wstack-protector") HONE_IGNORE("-Wstrict-overflow")            \
  HONE_IGNORE("-Wsuggest-attribute=cold")                                      \
  HONE_IGNORE("-Wsuggest-attribute=const")                                     \
  HONE_IGNORE("-Wsuggest-attribute=malloc")                                    \
  HONE_IGNORE("-Wsuggest-attribute=pure") HONE_IGNORE("-Wtype-limits")         \
  HONE_IGNORE("-Wunsuffixed-float-constants") HONE_IGNORE("-Wuseless-cast")    \
  HONE_IGNORE("-Wvla") HONE_IGNORE("-Wzero-as-null-pointer-constant")
#define HONE_LOUD HONE_PRAGMA(GCC diagnostic pop)
#else
#define HONE_QUIET
#define HONE_LOUD
#endif

#endif
