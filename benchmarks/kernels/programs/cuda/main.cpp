// With no argument, times every kernel and prints a table. With KERNEL VARIANT, makes one small
// call and prints a hash of its arrays.
#include "bench.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

enum { ROUNDS = 15, CALLS = 5, LAUNCHES = 100 };
enum { ORIGINAL, RESTRICT, HONE, REFERENCE, VARIANTS };
static const char *const names[VARIANTS] = {"original", "blanket", "hone", "reference"};

static void fail(const char *subject, const char *message) {
  std::fprintf(stderr, "%s: %s\n", subject, message);
  std::exit(1);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess)
    fail("CUDA", cudaGetErrorString(status));
}

static void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class T> static T *upload(Arrays &arrays, const std::vector<T> &values) {
  Arrays::Array array = {nullptr, values.size() * sizeof(T)};
  check(cudaMalloc(&array.device, array.bytes));
  check(cudaMemcpy(array.device, values.data(), array.bytes, cudaMemcpyHostToDevice));
  arrays.all.push_back(array);
  return static_cast<T *>(array.device);
}

Arrays::~Arrays() {
  for (Array array : all)
    cudaFree(array.device);
}

unsigned Arrays::draw() {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

float *Arrays::floats(std::size_t count, float scale) {
  std::vector<float> values(count);
  for (float &value : values)
    value = scale * (0.5 + draw() / 4294967297.0);
  return upload(*this, values);
}

int *Arrays::ints(const std::vector<int> &values) { return upload(*this, values); }

unsigned long long Arrays::hash() const {
  unsigned long long hash = 0;
  for (Array array : all) {
    std::vector<unsigned char> bytes(array.bytes);
    check(cudaMemcpy(bytes.data(), array.device, array.bytes, cudaMemcpyDeviceToHost));
    for (unsigned char byte : bytes)
      hash = (hash ^ byte) * 1099511628211u + 1;
  }
  return hash;
}

static std::vector<const Driver *> &drivers() {
  static std::vector<const Driver *> all;
  return all;
}

Driver::Driver(const char *kernel, const char *variant, int small, int large,
               Call (*prepare)(Arrays &, int))
    : kernel(kernel), variant(variant), small(small), large(large), prepare(prepare) {
  drivers().push_back(this);
}

static const Driver &find(const char *kernel, const char *variant) {
  for (const Driver *driver : drivers())
    if (!std::strcmp(driver->kernel, kernel) && !std::strcmp(driver->variant, variant))
      return *driver;
  fail(kernel, "no such kernel or variant");
  std::abort();
}

static double device_microseconds(const Call &call) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  call(); // Keeps the device busy while the first timed call is on its way.
  check(cudaEventRecord(start));
  for (int turn = 0; turn < CALLS; turn++)
    call();
  check(cudaEventRecord(stop));
  finish();
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return milliseconds * 1e3 / CALLS;
}

// Too few launches to fill the queue, so the host never waits for the device.
static double host_microseconds(const Call &call) {
  auto start = std::chrono::steady_clock::now();
  for (int turn = 0; turn < LAUNCHES; turn++)
    call();
  std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  finish();
  return time.count() / LAUNCHES;
}

using Samples = std::vector<double>;

// Times the variants in turn, after checking that they compute the same bits.
static std::vector<Samples> alternate(const char *kernel, int size, double (*time)(const Call &)) {
  Arrays arrays[VARIANTS];
  Call calls[VARIANTS];
  for (int variant = 0; variant < VARIANTS; variant++) {
    calls[variant] = find(kernel, names[variant]).prepare(arrays[variant], size);
    calls[variant]();
    finish();
    if (arrays[variant].hash() != arrays[ORIGINAL].hash())
      fail(kernel, "the variants compute different results");
  }
  std::vector<Samples> samples(VARIANTS);
  for (int round = 0; round < ROUNDS; round++)
    for (int turn = 0; turn < VARIANTS; turn++) {
      int variant = (round + turn) % VARIANTS;
      samples[variant].push_back(time(calls[variant]));
    }
  return samples;
}

// The median, and half the distance between the quartiles.
static void print_cell(Samples samples) {
  std::sort(samples.begin(), samples.end());
  std::printf(" %.2f ± %.2f |", samples[ROUNDS / 2],
              (samples[ROUNDS * 3 / 4] - samples[ROUNDS / 4]) / 2);
}

template <class Operation> static Samples paired(Samples a, const Samples &b, Operation operation) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), operation);
  return a;
}

static void print_row(const Driver &driver) {
  auto device = alternate(driver.kernel, driver.large, device_microseconds);
  auto host = alternate(driver.kernel, driver.small, host_microseconds);
  std::printf("| %s |", driver.kernel);
  print_cell(device[ORIGINAL]);
  for (int variant : {RESTRICT, HONE, REFERENCE})
    print_cell(paired(device[ORIGINAL], device[variant], std::divides<double>()));
  print_cell(host[ORIGINAL]);
  print_cell(paired(host[HONE], host[ORIGINAL], std::minus<double>()));
  std::puts("");
}

int main(int count, char **arguments) {
  if (count == 3) {
    const Driver &driver = find(arguments[1], arguments[2]);
    Arrays arrays;
    driver.prepare(arrays, driver.small)();
    finish();
    std::printf("%016llx\n", arrays.hash());
    return 0;
  }
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Times on %s. The three peers are given as speed-ups over the original.\n\n"
              "| kernel | original, µs | `--restrict` | hone | reference | launch, µs "
              "| guard, µs |\n| --- | --: | --: | --: | --: | --: | --: |\n",
              device.name);
  for (const Driver *driver : drivers())
    if (!std::strcmp(driver->variant, names[ORIGINAL]))
      print_row(*driver);
}
