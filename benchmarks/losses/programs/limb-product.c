// Schoolbook multiplication of numbers with two to four limbs.
#include <stdint.h>
#include <stdio.h>

void multiply(uint32_t *product, const uint32_t *a, int a_size, const uint32_t *b, int b_size) {
  for (int i = 0; i < a_size + b_size; i++)
    product[i] = 0;
  for (int i = 0; i < a_size; i++) {
    uint64_t carry = 0;
    for (int j = 0; j < b_size; j++) {
      carry += (uint64_t)a[i] * b[j] + product[i + j];
      product[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
    product[i + b_size] = (uint32_t)carry;
  }
}

int main(void) {
  uint32_t a[4] = {3, 5, 7, 11}, b[4] = {0x9e3779b9, 0x7f4a7c15, 0xf39cc060, 0x5cedc834};
  uint32_t product[8];
  for (int i = 0; i < 30000; i++) {
    multiply(product, a, 2 + i % 3, b, 2 + (a[0] >> 9 & 1));
    for (int k = 0; k < 4; k++)
      a[k] ^= product[k] + i;
  }
  printf("%x %x\n", a[0], a[3]);
}
