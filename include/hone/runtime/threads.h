/* For loops that threads share. Without OpenMP, they run as they stand. */
#ifndef HONE_THREADS_1
#define HONE_THREADS_1

#include "tiles.h"

/* A build may define these. */
/* The operations that repay waking a team, and moving their data between the
   caches of its cores. */
#ifndef HONE_THREAD_WORK
#define HONE_THREAD_WORK 1500000
#endif
#ifndef HONE_THREAD_STACK /* The bytes of a thread's private variables. */
#define HONE_THREAD_STACK (256 << 10)
#endif
#ifndef HONE_THREAD_HEAP /* Those of all copies of one that is larger. */
#define HONE_THREAD_HEAP (1 << 30)
#endif

/* Each thread's copy of array_ starts a cache line. */
#define HONE_COPY_BYTES(array_) (sizeof array_ / 64 * 64 + 64)
#define HONE_BORROW_COPIES(copies_, array_)                                    \
  ((copies_ = (char *)hone_borrow(hone_team_size(), HONE_COPY_BYTES(array_),   \
                                  HONE_THREAD_HEAP)) != 0)
#define HONE_OWN_COPY(copies_, array_)                                         \
  (__typeof__(array_) *)(void *)(copies_ +                                     \
                                 hone_omp_thread() * HONE_COPY_BYTES(array_))

/* In integers, which raise no flag. It stops just past what can be shared. */
#define HONE_TRIPS(from_, to_) hone_trips((long long)(from_), (long long)(to_))
HONE_INLINE unsigned long long hone_trips(long long from_, long long to_) {
  const unsigned long long gap_ =
      (unsigned long long)to_ - (unsigned long long)from_;
  return to_ <= from_ ? 0 : gap_ <= 1 << 30 ? gap_ : (1 << 30) + 1;
}
#define HONE_REPAYS_THREADS(...)                                               \
  (HONE_THREADS && HONE_PAYS((__VA_ARGS__) >= HONE_THREAD_WORK) &&             \
   hone_has_threads())
/* OpenMP counts in the counter's type, and sets no variable without a turn. */
#define HONE_CAN_SHARE(trips_) ((trips_) >= 2 && (trips_) <= 1 << 30)

/* Which tile holds at_, of those that start at first_. */
HONE_INLINE long hone_tile_of(long at_, long first_, long size_) {
  return at_ < first_ ? -1 : (at_ - first_) / size_;
}

/* Clang fuses a multiply-add of constants, even for a processor that cannot. */
#ifdef __clang__
#define HONE_FOLDS_FUSED 1
#else
#define HONE_FOLDS_FUSED 0
#endif

/* What the threads would have left in the caller's: the floating-point flags,
   and the errno of the latest iteration that set it. */
typedef struct hone_team {
  long long when_;
  int error_, before_;
  unsigned flags_, lock_;
} hone_team;
typedef struct hone_member {
  hone_team own_;
  long long now_;
  volatile int *errno_;
  unsigned mode_;
  unsigned short x87_mode_;
} hone_member;

#if defined(_OPENMP) && defined(__x86_64__) && defined(__linux__) &&           \
    !defined(__ANDROID__) && !defined(__CUDACC__) && !defined(__NVCOMPILER)
#define HONE_THREADS 1
#define HONE_OMP(...) HONE_PRAGMA(omp __VA_ARGS__)
/* <omp.h> would add its names to the program. */
extern int hone_omp_level(void) __asm__("omp_get_level");
extern int hone_omp_threads(void) __asm__("omp_get_max_threads");
extern int hone_omp_thread(void) __asm__("omp_get_thread_num");

/* To nearest, with subnormals and no traps. The low six bits are flags. */
enum { hone_usual_mode = 0x1f80, hone_usual_x87_mode = 0x37f, hone_flags = 63 };
HONE_INLINE unsigned hone_mode(void) {
  unsigned mode_;
  __asm__ __volatile__("stmxcsr %0" : "=m"(mode_) : : "memory");
  return mode_;
}
HONE_INLINE unsigned short hone_x87_mode(void) {
  unsigned short mode_;
  __asm__ __volatile__("fnstcw %0" : "=m"(mode_) : : "memory");
  return mode_;
}
HONE_INLINE void hone_set_modes(unsigned mode_, unsigned short x87_mode_) {
  __asm__ __volatile__("ldmxcsr %0\n\tfldcw %1"
                       :
                       : "m"(mode_), "m"(x87_mode_)
                       : "memory");
}
HONE_INLINE unsigned hone_raised(void) {
  unsigned short x87_;
  __asm__ __volatile__("fnstsw %0" : "=m"(x87_) : : "memory");
  return (hone_mode() | x87_) & hone_flags;
}

/* The runtime may set errno as it starts. */
HONE_INLINE int hone_team_size(void) {
  volatile int *const error_ = hone_errno();
  const int before_ = *error_,
            size_ = hone_omp_level() ? 1 : hone_omp_threads();
  *error_ = before_;
  return size_;
}
#ifdef __clang__ /* It would start it on entry to any function with a team. */
__attribute__((__constructor__)) static void hone_start_runtime(void) {
  (void)hone_team_size();
}
#endif

/* Not inside another team, and not in a mode that other threads lack. */
HONE_INLINE int hone_has_threads(void) {
  return hone_team_size() > 1 &&
         (hone_mode() & ~(unsigned)hone_flags) == hone_usual_mode &&
         hone_x87_mode() == hone_usual_x87_mode;
}
/* Enough pieces to even out the work, and few enough to hand out. */
HONE_INLINE int hone_piece(unsigned long long trips_) {
  return (int)trips_ / 32 / hone_team_size() + 1;
}

HONE_INLINE hone_team hone_gather(void) {
  const hone_team team_ = {0, 0, *(volatile int *)hone_errno(), 0, 0};
  return team_;
}
HONE_INLINE hone_member hone_join(void) {
  hone_member m_;
  m_.own_ = hone_gather();
  m_.now_ = 0;
  m_.errno_ = hone_errno();
  m_.mode_ = hone_mode();
  m_.x87_mode_ = hone_x87_mode();
  if (hone_omp_thread() != 0) {
    __asm__ __volatile__("fnclex" : : : "memory");
    hone_set_modes(hone_usual_mode, hone_usual_x87_mode);
  }
  return m_;
}
HONE_INLINE void hone_note_error(hone_team *team_, int error_,
                                 long long when_) {
  if (error_ && (!team_->error_ || team_->when_ <= when_)) {
    team_->error_ = error_;
    team_->when_ = when_;
  }
}
/* Spans one iteration, however that ends: between them, the runtime may set
   errno. now_ grows with the order of the original. */
#define HONE_TURN(member_, now_)                                               \
  hone_member *const hone_turn __attribute__((__cleanup__(hone_end_turn))) =   \
      hone_start_turn(&member_, now_)
HONE_INLINE hone_member *hone_start_turn(hone_member *m_, long long now_) {
  *m_->errno_ = 0;
  m_->now_ = now_;
  return m_;
}
HONE_INLINE void hone_end_turn(hone_member *const *m_) {
  hone_note_error(&(*m_)->own_, *(*m_)->errno_, (*m_)->now_);
}
HONE_INLINE void hone_leave(hone_team *team_, hone_member *m_) {
  const unsigned flags_ = hone_raised();
  if (m_->own_.error_) {
    while (__atomic_exchange_n(&team_->lock_, 1, __ATOMIC_ACQUIRE))
      continue;
    hone_note_error(team_, m_->own_.error_, m_->own_.when_);
    __atomic_store_n(&team_->lock_, 0, __ATOMIC_RELEASE);
  }
  if (flags_ & ~__atomic_load_n(&team_->flags_, __ATOMIC_RELAXED))
    __atomic_fetch_or(&team_->flags_, flags_, __ATOMIC_RELAXED);
  if (hone_omp_thread() != 0)
    hone_set_modes(m_->mode_, m_->x87_mode_);
  *m_->errno_ = m_->own_.before_;
}
HONE_INLINE void hone_dismiss(const hone_team *team_) {
  hone_set_modes(hone_mode() | team_->flags_, hone_x87_mode());
  *(volatile int *)hone_errno() =
      team_->error_ ? team_->error_ : team_->before_;
}
#else
#define HONE_THREADS 0
#define HONE_OMP(...)
#define hone_has_threads() 0
#define hone_team_size() 1
#define hone_omp_thread() 0
#define hone_piece(trips_) 1
#define hone_gather() {0, 0, 0, 0, 0}
#define hone_join() {{0, 0, 0, 0, 0}, 0, 0, 0, 0}
#define HONE_TURN(member_, now_) (void)0
#define hone_leave(team_, member_) ((void)(team_), (void)(member_))
#define hone_dismiss(team_) (void)0
#endif

#endif
