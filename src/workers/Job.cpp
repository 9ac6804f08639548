#include "workers/Job.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace hone {

Job::Job(function_ref<std::string()> Work) {
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return;
  Pipe = Ends[0];
  Process = fork();
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    raw_fd_ostream OS(Ends[1], /*shouldClose=*/false);
    OS << Work();
    OS.flush();
    _exit(OS.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  close(Ends[1]);
}

Job::~Job() {
  if (Process > 0) {
    kill(Process, SIGKILL);
    sys::RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
  }
  if (Pipe >= 0)
    close(Pipe);
}

Expected<std::string> Job::result() {
  if (Process < 0)
    return createStringError("hone cannot start a process");
  SmallString<0> Bytes;
  if (Error Failed = sys::fs::readNativeFileToEOF(Pipe, Bytes))
    return Failed;
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Process, -1), &Status, 0);
  if (Status != 0)
    return createStringError("hone crashed");
  return std::string(Bytes);
}

} // namespace hone
