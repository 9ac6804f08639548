// Streams, events and capture. Work that is not captured is finished when the
// call returns.

#include "Streams.h"
#include "Errors.h"
#include "Graphs.h"

#include <cstdint>
#include <map>

using namespace coc;

static auto &captures() {
  [[clang::no_destroy]] static std::map<cudaStream_t, Graph> Captures;
  return Captures;
}

/// Streams and events are only distinct numbers, above the predefined streams.
template <typename Handle> static cudaError_t createHandle(Handle *Result) {
  static uintptr_t Last = 16;
  *Result = __builtin_bit_cast(Handle, ++Last);
  return cudaSuccess;
}

void coc::submit(const Launch &Work, void **Arguments, cudaStream_t Stream) {
  if (auto It = captures().find(Stream); It != captures().end())
    It->second.record(Work, Arguments);
  else
    runKernel(Work, Arguments);
}

void coc::requireNoCapture(cudaStream_t Stream) {
  if (captures().count(Stream))
    die("only kernel launches can be captured");
}

cudaError_t cudaStreamCreate(cudaStream_t *Stream) {
  return createHandle(Stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned) {
  return createHandle(Stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t Stream) {
  captures().erase(Stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t, unsigned) {
  requireNoCapture(Stream);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode) {
  if (!Stream || Stream == cudaStreamLegacy)
    return fail(cudaErrorStreamCaptureUnsupported);
  if (!captures().try_emplace(Stream).second)
    return fail(cudaErrorIllegalState);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Result) {
  auto Capture = captures().extract(Stream);
  if (!Capture)
    return fail(cudaErrorIllegalState);
  *Result = new CUgraph_st{std::move(Capture.mapped())};
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  *Status = captures().count(Stream) ? cudaStreamCaptureStatusActive
                                     : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *Event) { return createHandle(Event); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Event, unsigned) {
  return createHandle(Event);
}

cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t Stream) {
  requireNoCapture(Stream);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t,
                                 cudaEvent_t) {
  *Milliseconds = 1;
  return cudaSuccess;
}
