#include "edit/FileWriter.h"

#include "ScratchFolder.h"

#include "llvm/ADT/ScopeExit.h"

#include <catch2/catch.hpp>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace hone;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

using Strings = std::vector<std::string>;
constexpr std::nullopt_t Absent = std::nullopt;

/// If set, runs before each such system call, which fails if it returns false.
std::function<bool()> BeforeRename, BeforeSync;

int failWithIOError() {
  errno = EIO;
  return -1;
}

struct Files : ScratchFolder {
  ~Files() { BeforeRename = BeforeSync = nullptr; }

  /// The error, if any, with this folder left out of its paths.
  std::string apply(std::vector<FileChange> Changes) const {
    for (FileChange &Change : Changes)
      Change.Path = path(Change.Path);
    std::string Message = toString(applyChanges(Changes));
    for (size_t At; (At = Message.find(path(""))) != std::string::npos;)
      Message.erase(At, path("").size());
    return Message;
  }

  struct stat statusOf(llvm::StringRef Name) const {
    struct stat Status{};
    REQUIRE(stat(path(Name).c_str(), &Status) == 0);
    return Status;
  }
};

/// One change of each kind, and then one more.
struct Batch : Files {
  Batch() {
    write("edited", "old");
    write("last", "old");
    write("removed", "old");
  }

  std::string applyAll(std::string LastText = "new") const {
    return apply({{"edited", "old", "new"},
                  {"a/b/created", Absent, "new"},
                  {"removed", "old", Absent},
                  {"last", "old", std::move(LastText)}});
  }

  /// The signal that ended a child process while it applied the batch, or 0.
  int signalThatEnds(int Signal, void (*Handler)(int)) const {
    pid_t Child = fork();
    REQUIRE(Child >= 0);
    if (Child == 0) {
      std::signal(Signal, Handler);
      applyAll();
      _exit(0);
    }
    int Status = 0;
    waitpid(Child, &Status, 0);
    return WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  }

  void checkNothingChanged() const {
    CHECK(list() == Strings{"edited", "last", "removed"});
    CHECK(read("edited") == "old");
    CHECK(read("removed") == "old");
  }

  void checkAllChanged() const {
    CHECK(list() == Strings{"a", "a/b", "a/b/created", "edited", "last"});
    for (const char *Name : {"a/b/created", "edited", "last"})
      CHECK(read(Name) == "new");
  }
};

} // namespace

// These replace the C library's, since no permission makes them fail for root.
extern "C" int rename(const char *From, const char *To) noexcept {
  if (BeforeRename && !BeforeRename())
    return failWithIOError();
  return renameat(AT_FDCWD, From, AT_FDCWD, To);
}

extern "C" int fsync(int FD) {
  if (BeforeSync && !BeforeSync())
    return failWithIOError();
  return syscall(SYS_fsync, FD);
}

TEST_CASE_METHOD(Batch, "files are edited, created and removed") {
  CHECK(apply({}).empty());
  CHECK(applyAll().empty());
  checkAllChanged();
}

TEST_CASE_METHOD(Files, "files get their bytes untranslated, under any name") {
  using namespace std::string_literals;
  std::string Bytes = GENERATE(""s, "\xEF\xBB\xBFx\r\n\0\xFF\n\r"s);
  std::string Name =
      GENERATE("100% d\xC3\xA9j\xC3\xA0/a b.c"s, std::string(255, 'n'));
  CHECK(apply({{Name, Absent, Bytes}}).empty());
  CHECK(apply({{Name, Bytes, Bytes + Bytes + "."}}).empty());
  CHECK(read(Name) == Bytes + Bytes + ".");
}

TEST_CASE_METHOD(Files, "files may be named by relative paths") {
  fs::path Saved = fs::current_path();
  fs::current_path(path());
  llvm::scope_exit Restore([&] { fs::current_path(Saved); });
  CHECK(toString(applyChanges({{"a", Absent, "1"}, {"b/c", Absent, "2"}}))
            .empty());
  CHECK(
      toString(applyChanges({{"a", "1", Absent}, {"b/c", "2", "3"}})).empty());
  CHECK(list() == Strings{"b", "b/c"});
}

TEST_CASE_METHOD(Files,
                 "files keep mode and owner; new ones follow the umask") {
  std::string Script = write("script", "old");
  if (geteuid() == 0)
    std::ignore = chown(Script.c_str(), 1234, 5678);
  chmod(Script.c_str(), 0775);
  struct stat Before = statusOf("script");

  mode_t Saved = umask(027);
  CHECK(apply({{"script", "old", "new"}, {"new/file", Absent, ""}}).empty());
  umask(Saved);

  CHECK(statusOf("script").st_mode == Before.st_mode);
  CHECK(statusOf("script").st_uid == Before.st_uid);
  CHECK(statusOf("script").st_gid == Before.st_gid);
  CHECK((statusOf("new").st_mode & 0777) == 0750);
  CHECK((statusOf("new/file").st_mode & 0777) == 0640);
}

TEST_CASE_METHOD(Files, "a file that is to stay the same is not touched") {
  chmod(write("same", "text").c_str(), 0444);
  ino_t Before = statusOf("same").st_ino;
  CHECK(apply({{"same", "text", "text"}, {"none", Absent, Absent}}).empty());
  CHECK(statusOf("same").st_ino == Before);
  CHECK(list() == Strings{"same"});
}

TEST_CASE_METHOD(Files, "symbolic links to files") {
  write("real/file", "old");
  fs::create_symlink("real/file", path("link"));

  SECTION("are written through") {
    CHECK(apply({{"link", "old", "new"}}).empty());
    CHECK(fs::is_symlink(path("link")));
    CHECK(read("real/file") == "new");
  }
  SECTION("are removed without their target") {
    CHECK(apply({{"link", "old", Absent}}).empty());
    CHECK(list() == Strings{"real", "real/file"});
  }
  SECTION("are in the way of a new file even if they dangle") {
    fs::remove(path("real/file"));
    CHECK(apply({{"link", Absent, "new"}}) ==
          "cannot create 'link': it already exists");
  }
  SECTION("may repeat a change") {
    CHECK(apply({{"link", "old", "new"}, {"real/file", "old", "new"}}).empty());
    CHECK(read("link") == "new");
  }
  SECTION("may not contradict a change") {
    CHECK_THAT(apply({{"link", "old", "one"}, {"real/file", "old", "two"}}),
               Contains("same file as 'link'"));
    CHECK(read("link") == "old");
  }
}

TEST_CASE_METHOD(Batch, "no file changes if one") {
  SECTION("was edited, even during staging") {
    BeforeSync = [&] { return !write("last", "odd").empty(); };
    CHECK(applyAll() ==
          "cannot write 'last': it has changed since it was read");
    CHECK(read("last") == "odd");
  }
  SECTION("is gone") {
    CHECK(apply({{"edited", "old", "new"}, {"gone", "old", Absent}}) ==
          "cannot remove 'gone': No such file or directory");
  }
  SECTION("exists when it should not") {
    CHECK(apply({{"edited", "old", "new"}, {"last", Absent, "new"}}) ==
          "cannot create 'last': it already exists");
  }
  SECTION("lies below a file") {
    CHECK(apply({{"edited", "old", "new"}, {"last/a/b", Absent, "new"}}) ==
          "cannot create 'last/a/b': Not a directory");
  }
  SECTION("is a folder") {
    CHECK(apply({{"edited", "old", "new"}, {".", "old", "new"}}) ==
          "cannot write '.': it is not a regular file");
  }
  SECTION("is read-only") {
    chmod(path("last").c_str(), 0444);
    CHECK(applyAll() == "cannot write 'last': it is read-only");
  }
  SECTION("has a second hard link") {
    fs::create_hard_link(path("last"), path("twin"));
    CHECK_THAT(applyAll(), Contains("'last': it has other hard links"));
    fs::remove(path("twin"));
  }
  SECTION("does not fit") {
    rlimit Saved;
    getrlimit(RLIMIT_FSIZE, &Saved);
    rlimit Low{100, Saved.rlim_max};
    setrlimit(RLIMIT_FSIZE, &Low);
    std::string Message = applyAll(std::string(101, 'x'));
    setrlimit(RLIMIT_FSIZE, &Saved);
    CHECK(Message == "cannot write 'last': File too large");
  }
  SECTION("does not reach the disk") {
    BeforeSync = [] { return false; };
    CHECK(applyAll() == "cannot write 'edited': Input/output error");
  }
  checkNothingChanged();
}

TEST_CASE_METHOD(Batch, "a failed rename undoes the earlier ones") {
  fs::file_time_type Time =
      fs::last_write_time(path("edited")) - std::chrono::hours(1);
  fs::last_write_time(path("edited"), Time);
  int Calls = 0, Failing = GENERATE(1, 2, 3, 4);
  BeforeRename = [&] { return ++Calls != Failing; };

  Strings Order{"edited", "a/b/created", "removed", "last"};
  CHECK_THAT(applyAll(),
             Contains("'" + Order[Failing - 1] + "': Input/output"));
  checkNothingChanged();
  CHECK(bool(fs::last_write_time(path("edited")) == Time));
}

TEST_CASE_METHOD(Batch, "old text that cannot be put back is kept and named") {
  int Calls = 0;
  BeforeRename = [&] { return ++Calls == 1; };
  std::string Message = applyAll(), Kept = list().at(0);
  CHECK_THAT(Message, Contains("cannot undo the change to 'edited'") &&
                          Contains("its old text is in '" + Kept + "'"));
  CHECK(read(Kept) == "old");
}

TEST_CASE_METHOD(Batch, "an interrupt leaves all files changed or none") {
  int Signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  auto Interrupt = [&] { return std::raise(Signal) == 0; };

  SECTION("while staging") {
    BeforeSync = Interrupt;
    CHECK(signalThatEnds(Signal, SIG_DFL) == Signal);
    checkNothingChanged();
  }
  SECTION("while renaming") {
    BeforeRename = Interrupt;
    CHECK(signalThatEnds(Signal, SIG_DFL) == Signal);
    checkAllChanged();
  }
  SECTION("that is ignored") {
    BeforeSync = Interrupt;
    CHECK(signalThatEnds(Signal, SIG_IGN) == 0);
    checkAllChanged();
  }
}
