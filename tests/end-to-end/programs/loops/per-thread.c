// Why: another thread has its own errno, identity and thread-local variables.
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { N = 30 };
static _Thread_local int digits[4];
static _Thread_local char name[8];
static int b[N];

static int value(const int *p) {
  int sum = 0;
  for (int i = 0; i < 4; i++)
    sum = 10 * sum + p[i];
  return sum;
}

int main(void) {
  digits[1] = 5;
  strcpy(name, "main");
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    b[i] = value(digits);
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    b[i] += strlen(name);
  const int *own = digits;
  for (int i = 0; i < N; i++) // loop: parallel directive(yes)
    b[i] += own[i % 4];
  pthread_t self = pthread_self();
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    b[i] += pthread_self() == self;
  errno = 100;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    b[i] += errno;
  for (int i = 0; i < N; i++) // loop: serial obstacle(synchronisation)
    if (i == 4)
      errno = 7;
  printf("%d %d\n", errno, b[1]);
}
