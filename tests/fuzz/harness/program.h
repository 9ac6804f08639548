/* What a file of generated programs shares with the harness. */
#ifdef __cplusplus
extern "C" {
#endif

enum { VALUES = 9, POINTERS = 3, GLOBAL_SIZE = 512 };
enum fill { INTEGERS, FLOATS, DOUBLES };

struct call {
  long v[VALUES];
  void *p[POINTERS];
};

struct program {
  const char *name;
  void (*run)(const struct call *);
  enum fill fill;
  int units[POINTERS]; /* The size of what each pointer points to. */
};

/* Ends with an entry that has no name. Were it const, Clang would also compile
 * it for the device. */
extern struct program programs[];

/* One global array under a name for each type. A program uses one of them. */
extern unsigned g_unsigned[GLOBAL_SIZE / 4];
extern unsigned long g_unsigned_long[GLOBAL_SIZE / 8];
extern float g_float[GLOBAL_SIZE / 4];
extern double g_double[GLOBAL_SIZE / 8];

/* Pointers to rows around a pointer of the call. The third value is their pitch
 * in elements, and the sizes choose whether they ascend, descend or repeat. */
void *rows_of(const struct call *, int pointer, long unit);

/* Adds a result to what is compared. */
void keep(const void *result, unsigned long size);

/* Only a traced build calls these, to say which accesses may be concurrent. */
int next_thread(void);
int barrier(void);
void add_atomically(unsigned *to, unsigned value);

#ifdef __cplusplus
}
#endif
