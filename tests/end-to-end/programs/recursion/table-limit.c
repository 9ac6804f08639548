// Why: past the limit on a table's size the original runs
// Rebuild: -DHONE_TABLE_LIMIT=200
// Expect: paths=fast,original turns=fast,original
#include <stdio.h>

static long paths(int down, int across) {
  if (down == 0 || across == 0)
    return 1;
  return paths(down - 1, across) + paths(down, across - 1);
}

static double turns(int down, int across) {
  if (down == 0 || across == 0)
    return 1;
  return turns(down - 1, across) + turns(down, across - 1);
}

int main(void) {
  printf("%ld\n", paths(3, 3));
  printf("%ld\n", paths(12, 12));
  printf("%a\n", turns(3, 3));
  printf("%a\n", turns(8, 8));
}
