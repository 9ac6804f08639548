#include "verify/Scratch.h"

#include "project/Paths.h"
#include "report/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace hone::verify {

static std::string contentOf(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

/// Such a folder names the project by its absolute path, and would build that.
static bool isConfigured(const fs::path &Folder) {
  std::error_code Ignored;
  auto Has = [&](const char *Name) {
    return fs::exists(Folder / Name, Ignored);
  };
  return (Has("CMakeCache.txt") && !Has("CMakeLists.txt")) ||
         Has("meson-private");
}

static std::string wordsFor(int Status) {
  if (WIFSIGNALED(Status))
    return std::string("the signal '") + strsignal(WTERMSIG(Status)) + "'";
  return WEXITSTATUS(Status) ? "exit status " + itostr(WEXITSTATUS(Status))
                             : "";
}

Scratch::Scratch(std::string Root)
    : Root(std::move(Root)), Awaited(), Earlier() {
  sigemptyset(&Awaited);
  sigaddset(&Awaited, SIGCHLD);
  for (int Each : {SIGINT, SIGTERM, SIGHUP})
    if (struct sigaction Now{};
        sigaction(Each, nullptr, &Now) == 0 && Now.sa_handler != SIG_IGN)
      sigaddset(&Awaited, Each);
  sigprocmask(SIG_BLOCK, &Awaited, &Earlier);
  if (SmallString<128> Made;
      !sys::fs::createUniqueDirectory("hone-verify", Made))
    Folder = resolvedPath(Made);
}

Scratch::~Scratch() {
  std::error_code Ignored;
  if (!Folder.empty())
    fs::remove_all(Folder, Ignored);
  sigprocmask(SIG_SETMASK, &Earlier, nullptr);
}

std::string Scratch::pathFor(StringRef Name) const {
  return joinedPath(Folder, Name);
}
std::string Scratch::top() const {
  return joinedPath(pathFor("work"), sys::path::filename(Root));
}
std::string Scratch::restingPlaceOf(unsigned Copy) const {
  return pathFor("copy-" + utostr(Copy));
}

void Scratch::copyFolder(const std::string &From, const std::string &To) {
  fs::create_directories(To);
  Watched[From] = fs::last_write_time(From);
  bool IsCMakes = fs::exists(From + "/CMakeFiles");
  for (const fs::directory_entry &Each : fs::directory_iterator(
           From, fs::directory_options::skip_permission_denied)) {
    std::string Path = Each.path(), Name = Each.path().filename(),
                Copy = joinedPath(To, Name);
    if (Name == ".git" || Path == Folder)
      continue;
    if ((IsCMakes && is_contained({"CMakeCache.txt", "CMakeFiles", "Makefile",
                                   "build.ninja"},
                                  Name)) ||
        isConfigured(Path)) {
      LacksBuildFolder = true;
    } else if (Each.is_symlink()) {
      // A link within the project must not lead from a copy to the original.
      std::string Target =
          resolvedPath(joinedPath(From, fs::read_symlink(Path).string()));
      if (!isInside(Target, Root) && !isInside(Folder, Target) &&
          Each.is_directory())
        Watched[Path] = fs::last_write_time(Path);
      fs::create_symlink(isInside(Target, Root)
                             ? joinedPath(top(), relativePath(Target, Root))
                             : Target,
                         Copy);
    } else if (Each.is_directory()) {
      copyFolder(Path, Copy);
    } else if (Each.is_regular_file() && access(Path.c_str(), R_OK) == 0) {
      fs::copy_file(Path, Copy);
      fs::permissions(Copy, fs::perms::owner_write, fs::perm_options::add);
      // Sources are newer than any object, so that Make compiles them all.
      if (!hasSourceExtension(Path) && !hasHeaderExtension(Path))
        fs::last_write_time(Copy, std::min(Each.last_write_time(),
                                           fs::file_time_type::clock::now() -
                                               std::chrono::seconds(10)));
    }
  }
}

Expected<unsigned> Scratch::addCopy() {
  if (Folder.empty())
    return createStringError("cannot make a temporary folder; set TMPDIR");
  try {
    copyFolder(Root, restingPlaceOf(++Copies));
    fs::create_directory(pathFor("work"));
  } catch (const fs::filesystem_error &Cause) {
    return createStringError("cannot copy '" +
                             shownPath(Cause.path1().string()) +
                             "': " + Cause.code().message());
  }
  if (Error Failed = enter(Copies))
    return Failed;
  return Copies;
}

Error Scratch::enter(unsigned Copy) {
  std::error_code Code;
  if (Entered)
    Code = sys::fs::rename(top(), restingPlaceOf(Entered));
  Entered = Copy;
  return errorCodeToError(Code ? Code
                               : sys::fs::rename(restingPlaceOf(Copy), top()));
}

void Scratch::discard(unsigned Copy) {
  std::error_code Ignored;
  fs::remove_all(Copy == Entered ? top() : restingPlaceOf(Copy), Ignored);
  Entered = Copy == Entered ? 0 : Entered;
}

Error Scratch::checkSurroundings() {
  std::error_code Ignored;
  for (auto Each = Watched.begin(); Each != Watched.end();) {
    const auto &[Path, Time] = *Each;
    if (fs::last_write_time(Path, Ignored) == Time) {
      ++Each;
      continue;
    }
    if (fs::is_symlink(Path, Ignored))
      return createStringError(
          "'" + shownPath(Path) +
          "' is a link out of the project, and something wrote there; begin "
          "'--build' by replacing it with a folder");
    // It may as well be an editor.
    printDiagnostic(errs(), Severity::Warning,
                    "the project's own folder '" + Path +
                        "' has changed; a command that names it by an absolute "
                        "path does not work on the copy");
    Each = Watched.erase(Each);
  }
  return Error::success();
}

Expected<Ending> Scratch::run(const std::string &Command, double Limit) {
  std::string Top = top(), Output = pathFor("output"),
              Diagnostics = pathFor("diagnostics");
  auto Start = std::chrono::steady_clock::now();
  auto Elapsed = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Start)
        .count();
  };
  pid_t Child = fork();
  if (Child < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (Child == 0) {
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &Earlier, nullptr);
    constexpr int Writing = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(Output.c_str(), Writing, S_IRUSR | S_IWUSR), STDOUT_FILENO);
    dup2(open(Diagnostics.c_str(), Writing, S_IRUSR | S_IWUSR), STDERR_FILENO);
    // The launcher would rewrite the original too.
    setenv("HONE_LAUNCH", "0", 1);
    if (chdir(Top.c_str()) == 0 && setenv("PWD", Top.c_str(), 1) == 0)
      execl("/bin/sh", "sh", "-c", Command.c_str(), nullptr);
    _exit(127);
  }
  setpgid(Child, Child);

  int Status = 0, Signal = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    timespec Tick{1, 0};
    Signal = sigtimedwait(&Awaited, nullptr, &Tick);
    bool IsInterrupted = Signal > 0 && Signal != SIGCHLD;
    if (!IsInterrupted && (Limit == 0 || Elapsed() < Limit))
      continue;
    kill(-Child, SIGKILL);
    waitpid(Child, &Status, 0);
    if (!IsInterrupted)
      return Ending{.Status =
                        "no end within " + utostr(unsigned(Limit)) + " s"};
    std::ignore = raise(Signal);
    return createStringError("interrupted");
  }
  double Seconds = Elapsed();
  if (Error Failed = checkSurroundings())
    return Failed;
  // The shell turns the signal that ends a command into a status.
  int Fatal =
      WIFSIGNALED(Status) ? WTERMSIG(Status) : WEXITSTATUS(Status) - 128;
  return Ending{
      wordsFor(Status), contentOf(Output), contentOf(Diagnostics), Seconds,
      is_contained({SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL}, Fatal)};
}

} // namespace hone::verify
