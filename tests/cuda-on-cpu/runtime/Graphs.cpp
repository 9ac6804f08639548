// Graphs of captured launches.

#include "Graphs.h"
#include "Errors.h"
#include "Streams.h"

#include <cstring>

using namespace coc;

void Graph::record(const Launch &Work, void **Arguments) {
  Node &Recorded = Nodes.emplace_back(Node{Work, {}});
  for (size_t I = 0; I < Work.Code->ParameterCount; ++I) {
    size_t Size = Work.Code->ParameterSizes[I];
    auto &Copy = Recorded.Arguments.emplace_back(Size / sizeof(Chunk) + 1);
    std::memcpy(Copy.data(), Arguments[I], Size);
  }
}

void Graph::run() {
  for (Node &Recorded : Nodes) {
    std::vector<void *> Addresses;
    Addresses.reserve(Recorded.Arguments.size());
    for (auto &Argument : Recorded.Arguments)
      Addresses.push_back(Argument.data());
    runKernel(Recorded.Work, Addresses.data());
  }
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Result, cudaGraph_t Captured,
                                 unsigned long long) {
  if (!Captured)
    return fail(cudaErrorInvalidValue);
  *Result = new CUgraphExec_st{*Captured};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Executable, cudaStream_t Stream) {
  if (!Executable)
    return fail(cudaErrorInvalidValue);
  requireNoCapture(Stream);
  Executable->run();
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t Captured) {
  if (!Captured)
    return fail(cudaErrorInvalidValue);
  delete Captured;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Executable) {
  if (!Executable)
    return fail(cudaErrorInvalidValue);
  delete Executable;
  return cudaSuccess;
}
