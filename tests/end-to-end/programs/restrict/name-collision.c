// Why: the helpers would redefine a name of the program's.
// Expect: add=declined:name-collision
int hone_range;

void add(int n, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    *out += in[i];
}

int main(void) { return hone_range; }
