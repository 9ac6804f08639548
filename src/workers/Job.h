// Work in a child process that the caller can wait for, or cancel at once.

#ifndef HONE_SRC_WORKERS_JOB_H
#define HONE_SRC_WORKERS_JOB_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <sys/types.h>

namespace hone {

/// Unlike a worker, a job has no limits and may start workers of its own.
class Job {
public:
  explicit Job(llvm::function_ref<std::string()> Work);
  Job(const Job &) = delete;
  Job &operator=(const Job &) = delete;
  /// Ends the job and its workers.
  ~Job();

  /// To poll. Once it is readable, result() does not wait for long.
  int descriptor() const { return Pipe; }
  llvm::Expected<std::string> result();

private:
  pid_t Process = -1;
  int Pipe = -1;
};

} // namespace hone

#endif
