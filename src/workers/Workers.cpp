#include "workers/Workers.h"

#include "clang/Basic/Stack.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <list>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace hone {
namespace {

using Clock = std::chrono::steady_clock;

/// Clang watches its depth in some recursions only. Unused pages cost nothing.
constexpr unsigned StackSize = 8 * clang::DesiredStackSize;
constexpr size_t MaxLogSize = 1 << 20;
constexpr size_t MaxQuotedSize = 200;

/// A pipe from a worker, and what has come through it.
class Channel {
public:
  Channel() = default;
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel() {
    closeReadEnd();
    closeWriteEnd();
  }

  bool open() {
    std::array<int, 2> Ends;
    if (pipe(Ends.data()) != 0)
      return false;
    ReadEnd = moveAboveStandardStreams(Ends[0]);
    WriteEnd = moveAboveStandardStreams(Ends[1]);
    return ReadEnd >= 0 && WriteEnd >= 0 &&
           fcntl(ReadEnd, F_SETFL, O_NONBLOCK) == 0;
  }

  /// Reads once without waiting. Returns whether anything came.
  bool receive() {
    if (ReadEnd < 0)
      return false;
    std::array<char, 1 << 16> Buffer;
    ssize_t Size = read(ReadEnd, Buffer.data(), Buffer.size());
    if (Size > 0)
      Received.append(Buffer.data(), Size);
    else if (Size == 0 || (errno != EAGAIN && errno != EINTR))
      closeReadEnd();
    return Size > 0;
  }

  void closeReadEnd() { closeEnd(ReadEnd); }
  void closeWriteEnd() { closeEnd(WriteEnd); }

  int ReadEnd = -1, WriteEnd = -1;
  std::string Received;

private:
  /// A pipe takes the number of a standard stream if that was closed.
  static int moveAboveStandardStreams(int FD) {
    int Moved = fcntl(FD, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(FD);
    return Moved;
  }

  static void closeEnd(int &FD) {
    if (FD >= 0)
      close(FD);
    FD = -1;
  }
};

/// Cuts a fresh child off from its parent's streams and handlers.
void isolate(pid_t Parent, int Log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(EXIT_FAILURE);

  // The limit alone does not stop cores that the system pipes to a program.
  const rlimit NoCore{0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  prctl(PR_SET_DUMPABLE, 0);

  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (std::signal(Signal, SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);

  // LLVM calls exit() on some errors. Handlers run in reverse order, so this
  // one keeps it from running the parent's and from flushing its buffers.
  std::atexit([] { _exit(EXIT_FAILURE); });

  if (dup2(Log, STDERR_FILENO) < 0)
    _exit(EXIT_FAILURE);
  int Null = open("/dev/null", O_RDWR);
  if (Null < 0 || dup2(Null, STDIN_FILENO) < 0 || dup2(Null, STDOUT_FILENO) < 0)
    _exit(EXIT_FAILURE);
}

/// Sends the result of \p Work and then one more byte, which tells an empty
/// result from a worker that left early.
[[noreturn]] void workAndExit(function_ref<std::string()> Work, int Result) {
  llvm::thread(std::optional(StackSize), [&]() noexcept {
    clang::noteBottomOfStack();
    raw_fd_ostream OS(Result, /*shouldClose=*/false);
    OS << Work() << '\0';
    OS.flush();
    _exit(OS.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
  }).join();
  _exit(EXIT_FAILURE);
}

/// The last line of \p Log as the tail of a message, safe for any output.
std::string quoteLastLine(StringRef Log) {
  Log = Log.rtrim();
  std::string Line(
      Log.substr(Log.rfind('\n') + 1).ltrim().take_front(MaxQuotedSize));
  std::ranges::replace_if(Line, [](char C) { return !isPrint(C); }, '?');
  return Line.empty() ? "" : ": " + Line;
}

/// The parent's view of one child process.
class Worker {
public:
  explicit Worker(size_t Index) : Index(Index) {}
  ~Worker() { stop(); }

  size_t index() const { return Index; }

  std::error_code start(function_ref<std::string(size_t)> Work,
                        std::list<Worker> &All) {
    pid_t Parent = getpid();
    if (!Result.open() || !Log.open())
      return errnoAsErrorCode();
    Process = fork();
    if (Process < 0)
      return errnoAsErrorCode();
    if (Process == 0) {
      for (Worker &Each : All) {
        Each.Result.closeReadEnd();
        Each.Log.closeReadEnd();
      }
      isolate(Parent, Log.WriteEnd);
      workAndExit([&] { return Work(Index); }, Result.WriteEnd);
    }
    Result.closeWriteEnd();
    Log.closeWriteEnd();
    return {};
  }

  void addPipesTo(std::vector<pollfd> &Pipes) const {
    Pipes.push_back({Result.ReadEnd, POLLIN, 0});
    Pipes.push_back({Log.ReadEnd, POLLIN, 0});
  }

  /// A process closes its pipes a moment before it can be waited for.
  bool isLeaving() const { return Result.ReadEnd < 0; }

  bool receive() {
    bool GotResult = Result.receive(), GotLog = Log.receive();
    if (Log.Received.size() > 2 * MaxLogSize)
      Log.Received.erase(0, Log.Received.size() - MaxLogSize);
    return GotResult || GotLog;
  }

  /// Counts \p Elapsed against \p Limits. Has a value once the worker is gone.
  std::optional<Expected<std::string>> outcome(Clock::duration Elapsed,
                                               const WorkerLimits &Limits) {
    int Status = 0;
    if (waitpid(Process, &Status, WNOHANG) != 0) {
      Process = -1;
      while (receive()) {
      }
      return outcomeOf(Status);
    }
    Age += Elapsed;
    bool IsLate =
        Limits.Timeout > 0s &&
        std::chrono::floor<std::chrono::seconds>(Age) >= Limits.Timeout;
    if (!IsLate && (!Limits.Megabytes || megabytes() <= Limits.Megabytes))
      return std::nullopt;
    stop();
    return IsLate ? createStringError("did not finish in " +
                                      Twine(Limits.Timeout.count()) + " s")
                  : createStringError("needed more than " +
                                      Twine(Limits.Megabytes) + " MB");
  }

private:
  /// Resident memory, without the libraries that all workers share.
  size_t megabytes() const {
    size_t Size = 0, Resident = 0, Shared = 0;
    std::ifstream("/proc/" + std::to_string(Process) + "/statm") >> Size >>
        Resident >> Shared;
    return (Resident - Shared) * sys::Process::getPageSizeEstimate() >> 20;
  }

  Expected<std::string> outcomeOf(int Status) {
    if (WIFSIGNALED(Status))
      return createStringError(Twine("crashed (") +
                               strsignal(WTERMSIG(Status)) + ")" +
                               quoteLastLine(Log.Received));
    if (WEXITSTATUS(Status) != EXIT_SUCCESS || Result.Received.empty())
      return createStringError(Twine("exited without a result") +
                               quoteLastLine(Log.Received));
    errs() << Log.Received;
    Result.Received.pop_back();
    return std::move(Result.Received);
  }

  void stop() {
    if (Process <= 0)
      return;
    kill(Process, SIGKILL);
    sys::RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
    Process = -1;
  }

  size_t Index;
  pid_t Process = -1;
  Channel Result, Log;
  Clock::duration Age{};
};

/// Waits briefly for output from \p Workers and takes it. Returns the time that
/// counts against them. Only this does, since a worker can stall on a full pipe
/// while the parent is busy, and it is capped, since the job may be suspended.
Clock::duration listenTo(std::list<Worker> &Workers) {
  Clock::time_point Start = Clock::now();
  std::vector<pollfd> Pipes;
  for (const Worker &Each : Workers)
    Each.addPipesTo(Pipes);
  bool AnyLeaving = std::ranges::any_of(Workers, &Worker::isLeaving);
  poll(Pipes.data(), Pipes.size(), AnyLeaving ? 1 : 100);
  for (Worker &Each : Workers)
    Each.receive();
  return std::min<Clock::duration>(Clock::now() - Start, 500ms);
}

} // namespace

void runInWorkers(size_t Count, const WorkerLimits &Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  // If SIGCHLD is ignored, which is inherited, exit statuses are thrown away.
  struct sigaction Default{}, Previous{};
  Default.sa_handler = SIG_DFL;
  sigaction(SIGCHLD, &Default, &Previous);
  scope_exit Restore([&] { sigaction(SIGCHLD, &Previous, nullptr); });

  std::list<Worker> Running;
  size_t Next = 0;
  while (Next < Count || !Running.empty()) {
    while (Next < Count && Running.size() < std::max(Limits.Jobs, 1U)) {
      if (std::error_code EC =
              Running.emplace_back(Next).start(Work, Running)) {
        Running.pop_back();
        // Those still running may hold the processes or descriptors it lacks.
        if (!Running.empty())
          break;
        Done(Next, createStringError(EC, Twine("could not start (") +
                                             EC.message() + ")"));
      }
      ++Next;
    }
    if (Running.empty())
      break;

    Clock::duration Elapsed = listenTo(Running);
    for (auto It = Running.begin(); It != Running.end();) {
      auto Outcome = It->outcome(Elapsed, Limits);
      if (!Outcome) {
        ++It;
        continue;
      }
      size_t Index = It->index();
      It = Running.erase(It);
      Done(Index, std::move(*Outcome));
    }
  }
}

} // namespace hone
