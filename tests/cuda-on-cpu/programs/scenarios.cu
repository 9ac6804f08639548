// The scenarios of test_emulator.py. The first argument picks one.

#include <cstdio>
#include <cuda.h>
#include <map>
#include <string>
#include <vector>

constexpr unsigned AllLanes = 0xffffffff;

static int *upload(const std::vector<int> &Values) {
  int *Device;
  size_t Size = Values.size() * sizeof(int);
  cudaMalloc(&Device, Size);
  cudaMemcpy(Device, Values.data(), Size, cudaMemcpyHostToDevice);
  return Device;
}

static int *zeros(int Count) { return upload(std::vector<int>(Count)); }

static void print(const int *Device, int Count) {
  std::vector<int> Values(Count);
  cudaMemcpy(Values.data(), Device, Count * sizeof(int),
             cudaMemcpyDeviceToHost);
  for (int I = 0; I < Count; ++I)
    std::printf("%d%c", Values[I], I + 1 < Count ? ' ' : '\n');
}

static void expect(const char *What, cudaError_t Actual, cudaError_t Expected) {
  if (Actual != Expected)
    std::printf("%s: error %d, not %d\n", What, Actual, Expected);
}

__global__ void sum(int *Sums, const int *Terms, int Count) {
  for (int I = 0; I < Count; ++I)
    Sums[threadIdx.x] += Terms[I];
}

__global__ void sumRestrict(int *__restrict__ Sums,
                            const int *__restrict__ Terms, int Count) {
  for (int I = 0; I < Count; ++I)
    Sums[threadIdx.x] += Terms[I];
}

template <auto Kernel> static void sums() {
  int *Sums = zeros(4);
  Kernel<<<1, 4>>>(Sums, upload({1, 2, 3, 4, 5}), 5);
  print(Sums, 4);
}

__device__ int Total;
__constant__ int Step;

__global__ void tally() { atomicAdd(&Total, Step); }

static void variables() {
  int Value = 3;
  cudaMemcpyToSymbol(Step, &Value, sizeof Value);
  tally<<<dim3(2, 3), dim3(2, 1, 2)>>>();
  cudaMemcpyFromSymbol(&Value, Total, sizeof Value);
  std::printf("%d\n", Value);
}

__global__ void reverse(int *Values) {
  extern __shared__ int Staged[];
  Staged[threadIdx.x] = threadIdx.x;
  __syncthreads();
  Values[threadIdx.x] = Staged[blockDim.x - 1 - threadIdx.x];
}

static void barrier() {
  int *Values = zeros(70);
  reverse<<<1, 70, 70 * sizeof(int)>>>(Values);
  print(Values, 70);
}

__global__ void talkWithinWarps() {
  int Id = threadIdx.x, Sum = Id;
  for (int Distance = 16; Distance > 0; Distance /= 2)
    Sum += __shfl_xor_sync(AllLanes, Sum, Distance);
  int Up = __shfl_up_sync(AllLanes, Id, 1);
  int Down = __shfl_down_sync(AllLanes, Id, 1);
  float Picked = __shfl_sync(AllLanes, Id + 0.5f, 2, 8);
  unsigned Odd = __ballot_sync(AllLanes, Id % 2);
  int Any = __any_sync(AllLanes, Id == 5), All = __all_sync(AllLanes, Id != 5);
  if (Id == 0 || Id == 63)
    printf("%d %d %d %.1f %x %d %d\n", Sum, Up, Down, Picked, Odd, Any, All);
}

static void warps() { talkWithinWarps<<<1, 64>>>(); }

struct Table {
  int Entries[100];
};

__global__ void appendDigits(int *Number, char Digit, Table More) {
  *Number = *Number * 100 + Digit * 10 + More.Entries[99];
}

static cudaStream_t beginCapture() {
  cudaStream_t Stream;
  cudaStreamCreate(&Stream);
  cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  return Stream;
}

static void printCaptureStatus(cudaStream_t Stream) {
  cudaStreamCaptureStatus Status;
  cudaStreamIsCapturing(Stream, &Status);
  std::puts(Status == cudaStreamCaptureStatusActive ? "capturing" : "idle");
}

static void capture() {
  int *Number = zeros(1);
  cudaStream_t Stream = beginCapture();
  printCaptureStatus(Stream);
  Table More = {};
  for (char Digit : {1, 3}) {
    More.Entries[99] = Digit + 1;
    appendDigits<<<1, 1, 0, Stream>>>(Number, Digit, More);
  }
  cudaGraph_t Graph;
  cudaStreamEndCapture(Stream, &Graph);
  printCaptureStatus(Stream);
  print(Number, 1);

  cudaGraphExec_t Executable;
  cudaGraphInstantiate(&Executable, Graph);
  cudaGraphDestroy(Graph);
  cudaGraphLaunch(Executable, Stream);
  cudaGraphLaunch(Executable, Stream);
  cudaGraphExecDestroy(Executable);
  print(Number, 1);
}

static void capturedFill() { cudaMemsetAsync(zeros(1), 0, 1, beginCapture()); }

__global__ void __launch_bounds__(64) idle() {}

static void errors() {
  idle<<<0, 1>>>();
  expect("peek", cudaPeekAtLastError(), cudaErrorInvalidConfiguration);
  idle<<<1, 1>>>();
  expect("pending", cudaGetLastError(), cudaErrorInvalidConfiguration);
  expect("cleared", cudaGetLastError(), cudaSuccess);
  idle<<<1, 65>>>();
  expect("launch bounds", cudaGetLastError(), cudaErrorInvalidValue);
  idle<<<1, 1, 64 << 10>>>();
  expect("shared memory", cudaGetLastError(), cudaErrorInvalidValue);
  cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       64 << 10);
  idle<<<1, 1, 64 << 10>>>();
  expect("opted in", cudaGetLastError(), cudaSuccess);

  cudaGraph_t Graph;
  auto Mode = cudaStreamCaptureModeGlobal;
  expect("null stream", cudaStreamBeginCapture(nullptr, Mode),
         cudaErrorStreamCaptureUnsupported);
  expect("begun twice", cudaStreamBeginCapture(beginCapture(), Mode),
         cudaErrorIllegalState);
  expect("never begun", cudaStreamEndCapture(nullptr, &Graph),
         cudaErrorIllegalState);
}

static void carveout() {
  for (int Percent : {25, 101}) {
    cudaFuncSetAttribute(idle, cudaFuncAttributePreferredSharedMemoryCarveout,
                         Percent);
    cudaFuncAttributes Changed, Other;
    cudaFuncGetAttributes(&Changed, idle);
    cudaFuncGetAttributes(&Other, tally);
    std::printf("%d %d\n", Changed.preferredShmemCarveout,
                Other.preferredShmemCarveout);
  }
}

static void queries() {
  int *Values = zeros(10);
  cudaPointerAttributes Attributes;
  cudaPointerGetAttributes(&Attributes, Values);

  decltype(&cuPointerGetAttributes) GetAttributes;
  cudaGetDriverEntryPointByVersion("cuPointerGetAttributes",
                                   (void **)&GetAttributes, 12000,
                                   cudaEnableDefault);
  if (!GetAttributes) {
    std::puts("no driver");
    return;
  }
  auto Inside = CUdeviceptr(Values + 3);
  auto Which = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
  size_t Sizes[3] = {};
  void *Result = &Sizes[0];
  GetAttributes(1, &Which, &Result, Inside);
  cuPointerGetAttribute(&Sizes[1], Which, Inside);
  cuMemGetAddressRange(nullptr, &Sizes[2], Inside);
  std::printf("%zu %zu %zu\n", Sizes[0], Sizes[1], Sizes[2]);
}

/// Brings "foobar" to the host in pieces, among copies in other directions.
static void copies() {
  char Host[6], *Device;
  cudaMalloc(&Device, 16);
  cudaMemcpy(Device, "foob.ar.", 8, cudaMemcpyDefault);
  cudaMemcpy(Device + 8, Device, 8, cudaMemcpyDefault);
  cudaMemcpy(Host, Device, 1, cudaMemcpyDeviceToHost);
  cudaMemcpy(Host, Device + 1, 1, cudaMemcpyDefault);
  cudaMemcpy2D(Host, 2, Device + 2, 3, 2, 2, cudaMemcpyDeviceToHost);
}

static void hostRead() { std::printf("%d\n", *zeros(1)); }

int main(int, char **Arguments) {
  const std::map<std::string, void (*)()> Scenarios = {
      {"sum", sums<sum>},
      {"sum-restrict", sums<sumRestrict>},
      {"variables", variables},
      {"barrier", barrier},
      {"warps", warps},
      {"capture", capture},
      {"captured-fill", capturedFill},
      {"errors", errors},
      {"carveout", carveout},
      {"queries", queries},
      {"copies", copies},
      {"host-read", hostRead},
  };
  Scenarios.at(Arguments[1])();
}
