/* Lets a host compiler run a kernel's threads one after another, for the probe.
 */
#define __global__
#define __device__
#define atomicAdd add_atomically

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
static dim3 gridDim, blockDim, blockIdx, threadIdx;

__attribute__((no_sanitize("coverage"))) static bool advance(dim3 &index,
                                                             const dim3 &size) {
  if (++index.x < size.x)
    return true;
  index.x = 0;
  if (++index.y < size.y)
    return true;
  index.y = 0;
  if (++index.z < size.z)
    return true;
  index.z = 0;
  return false;
}

#define EACH_THREAD(grid, block)                                               \
  gridDim = grid, blockDim = block, blockIdx = threadIdx = dim3(0, 0, 0);      \
  for (bool more = true; more && next_thread();                                \
       more = advance(threadIdx, blockDim) || advance(blockIdx, gridDim))
