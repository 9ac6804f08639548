#include "workers/Workers.h"

#include "ScratchFolder.h"

#include "clang/Basic/Stack.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/raw_ostream.h"

#include <catch2/catch.hpp>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace hone;
using namespace std::chrono_literals;

namespace {

using Strings = std::vector<std::string>;

/// What each item gave, or "error: " and why it gave nothing.
Strings outcomes(size_t Count, WorkerLimits Limits,
                 llvm::function_ref<std::string(size_t)> Work) {
  Strings All(Count);
  size_t Calls = 0;
  runInWorkers(Count, Limits, Work,
               [&](size_t Index, llvm::Expected<std::string> Result) {
                 ++Calls;
                 All.at(Index) = Result
                                     ? *Result
                                     : "error: " + toString(Result.takeError());
               });
  return Calls == Count ? All : Strings{"wrong number of results"};
}

std::string outcome(llvm::function_ref<std::string()> Work) {
  return outcomes(1, {}, [&](size_t) { return Work(); }).at(0);
}

std::string digits(size_t Index) { return std::to_string(Index); }

[[noreturn]] void hang() {
  while (true)
    pause();
}

/// What \p Run writes to the descriptor \p Stream.
std::string capture(int Stream, llvm::function_ref<void()> Run) {
  ScratchFolder Folder;
  std::fflush(nullptr);
  int Saved = dup(Stream);
  int File = open(Folder.write("stream", "").c_str(), O_WRONLY);
  dup2(File, Stream);
  Run();
  std::fflush(nullptr);
  dup2(Saved, Stream);
  close(Saved);
  close(File);
  return *Folder.read("stream");
}

/// Runs three items while only \p Spare more descriptors can be opened.
Strings outcomesWithDescriptors(int Spare) {
  int FirstFree = dup(STDERR_FILENO);
  close(FirstFree);
  rlimit Saved;
  getrlimit(RLIMIT_NOFILE, &Saved);
  rlimit Low{rlim_t(FirstFree + Spare), Saved.rlim_max};
  setrlimit(RLIMIT_NOFILE, &Low);
  llvm::scope_exit Restore([&] { setrlimit(RLIMIT_NOFILE, &Saved); });
  return outcomes(3, {.Jobs = 3}, digits);
}

} // namespace

TEST_CASE("workers give each item's result") {
  unsigned Jobs = GENERATE(0, 1, 2, 100);
  CHECK(outcomes(4, {Jobs}, digits) == Strings{"0", "1", "2", "3"});
  CHECK(outcomes(0, {Jobs}, digits).empty());
}

TEST_CASE("workers return any bytes") {
  std::string Bytes;
  for (int I = 0, Size = GENERATE(0, 1, 5'000'000); I < Size; ++I)
    Bytes += char(I % 251);
  Strings All = outcomes(3, {.Jobs = 2}, [&](size_t) { return Bytes; });
  CHECK(bool(All == Strings(3, Bytes)));
}

TEST_CASE("workers do not change the parent's memory") {
  size_t Calls = 0;
  CHECK(outcomes(2, {}, [&](size_t) { return digits(++Calls); }) ==
        Strings{"1", "1"});
  CHECK(Calls == 0);
}

TEST_CASE("workers run side by side and report as each ends") {
  std::array<int, 2> Gate;
  REQUIRE(pipe(Gate.data()) == 0);
  std::vector<size_t> Order;
  runInWorkers(
      3, {.Jobs = 2},
      [&](size_t Index) {
        char Byte;
        return digits(Index == 0 ? read(Gate[0], &Byte, 1) : 0);
      },
      [&](size_t Index, llvm::Expected<std::string> Result) {
        llvm::cantFail(std::move(Result));
        Order.push_back(Index);
        if (Index == 2)
          REQUIRE(write(Gate[1], "x", 1) == 1);
      });
  CHECK(Order == std::vector<size_t>{1, 2, 0});
  close(Gate[0]);
  close(Gate[1]);
}

TEST_CASE("a crashed worker costs its own item only") {
  CHECK(outcomes(3, {.Jobs = 2}, [](size_t Index) {
          if (Index == 1)
            std::raise(SIGSEGV);
          return digits(Index);
        }) == Strings{"0", "error: crashed (Segmentation fault)", "2"});
}

TEST_CASE("a hung worker is killed") {
  auto Work = [](size_t Index) {
    if (Index == 0)
      hang();
    if (Index == 2)
      return digits(Index);
    while (true)
      llvm::errs() << "still here\n";
  };
  std::string Late = "error: did not finish in 1 s";
  CHECK(outcomes(3, {.Jobs = 3, .Timeout = 1s}, Work) ==
        Strings{Late, Late, "2"});
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("a timeout of zero does not limit workers") {
  CHECK(outcomes(1, {.Timeout = 0s}, digits) == Strings{"0"});
}

TEST_CASE("a worker that leaves early has failed") {
  CHECK(outcome([]() -> std::string { std::exit(0); }) ==
        "error: exited without a result");
  CHECK(outcome([]() -> std::string { _exit(0); }) ==
        "error: exited without a result");
  CHECK_THAT(outcome([]() -> std::string { throw std::runtime_error("oops"); }),
             Catch::StartsWith("error: crashed (Aborted)"));
}

TEST_CASE("only the last line of a crashed worker is shown") {
  std::string Message;
  std::string Printed = capture(STDERR_FILENO, [&] {
    Message = outcome([]() -> std::string {
      llvm::errs() << std::string(3'000'000, 'x') << "\nlast \033words\n\n";
      std::abort();
    });
  });
  CHECK(Printed.empty());
  CHECK(Message == "error: crashed (Aborted): last ?words");
}

TEST_CASE("a sound worker's standard error is passed on, its output is not") {
  auto Run = [] {
    outcome([] {
      llvm::errs() << "warning\n";
      std::puts("chatter");
      std::fflush(stdout);
      return "";
    });
  };
  std::string Errors;
  CHECK(capture(STDOUT_FILENO, [&] {
          std::fputs("buffered", stdout);
          Errors = capture(STDERR_FILENO, Run);
        }) == "buffered");
  CHECK(Errors == "warning\n");
}

TEST_CASE("workers have a large stack and dump no core") {
  CHECK(outcome([] {
          std::array<volatile char, 2 * clang::DesiredStackSize> Frame;
          for (size_t I = Frame.size(); I > 0; I -= 4096)
            Frame[I - 1] = 0;
          rlimit Core;
          getrlimit(RLIMIT_CORE, &Core);
          return digits(Core.rlim_max);
        }) == "0");
}

TEST_CASE("workers die with their parent") {
  std::array<int, 2> Alive;
  REQUIRE(pipe(Alive.data()) == 0);
  pid_t Parent = fork();
  REQUIRE(Parent >= 0);
  if (Parent == 0) {
    outcome([&] {
      if (write(Alive[1], "x", 1) == 1)
        hang();
      return "";
    });
    _exit(0);
  }
  close(Alive[1]);
  char Byte;
  CHECK(read(Alive[0], &Byte, 1) == 1);
  kill(Parent, SIGKILL);
  waitpid(Parent, nullptr, 0);
  CHECK(read(Alive[0], &Byte, 1) == 0);
  close(Alive[0]);
}

TEST_CASE("workers run where SIGCHLD is ignored") {
  auto *Saved = std::signal(SIGCHLD, SIG_IGN);
  CHECK(outcome([]() -> std::string { std::abort(); }) ==
        "error: crashed (Aborted)");
  CHECK(std::signal(SIGCHLD, Saved) == SIG_IGN);
}

TEST_CASE("a worker that cannot start waits for others, or else fails") {
  CHECK(outcomesWithDescriptors(6) == Strings{"0", "1", "2"});
  CHECK(outcomesWithDescriptors(1) ==
        Strings(3, "error: could not start (Too many open files)"));
}
