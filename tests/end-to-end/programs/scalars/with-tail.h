#ifndef WITH_TAIL_H
#define WITH_TAIL_H
typedef double real;
#endif
#ifndef SEED
#define SEED 2
#endif
