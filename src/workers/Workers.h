// Runs work in child processes, so that a crash or a hang costs one item only.

#ifndef HONE_SRC_WORKERS_WORKERS_H
#define HONE_SRC_WORKERS_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstddef>
#include <string>

namespace hone {

struct WorkerLimits {
  unsigned Jobs = 0;                 ///< Workers at a time; 0 counts as 1.
  std::chrono::seconds Timeout{300}; ///< For each item; 0 means no limit.
  unsigned Megabytes = 8192;         ///< Likewise.
};

/// Calls \p Work for each index below \p Count, each in a forked process. As
/// each ends, calls \p Done in this process with the bytes that \p Work
/// returned, or with an error that continues a sentence about the item:
/// "crashed (Segmentation fault)", "did not finish in 300 s".
///
/// A worker cannot use standard input or output. What it prints on standard
/// error is passed on if it succeeds; otherwise only the last line survives, in
/// the error. The calling process must have a single thread.
void runInWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace hone

#endif
