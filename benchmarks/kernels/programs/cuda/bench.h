// What a driver needs. Each variant of the kernels is a unit that includes the drivers.
#pragma once

#include <cstddef>
#include <functional>
#include <stdio.h> // For -DHONE_TRACE, which would otherwise include it within a namespace.
#include <vector>

// Device arrays that count as results. Reals are drawn from [0.5, 1.5) and scaled.
struct Arrays {
  struct Array {
    void *device;
    std::size_t bytes;
  };
  std::vector<Array> all;
  unsigned long long state = 0;

  Arrays() = default;
  Arrays(const Arrays &) = delete;
  ~Arrays();
  unsigned draw();
  float *floats(std::size_t count, float scale = 1);
  int *ints(const std::vector<int> &values);
  unsigned long long hash() const;
};

using Call = std::function<void()>;

// Registers a driver. It allocates a problem of the given size, which is `small` on the emulator
// and for timing launches, and `large` for timing kernels.
struct Driver {
  const char *kernel, *variant;
  int small, large;
  Call (*prepare)(Arrays &, int size);

  Driver(const char *kernel, const char *variant, int small, int large,
         Call (*prepare)(Arrays &, int));
};
