#include "edit/FileWriter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <csignal>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace hone {
namespace {

/// Holds back, while it lives, the signals that would end the process.
class SignalShield {
public:
  SignalShield() {
    sigprocmask(SIG_BLOCK, nullptr, &PreviousMask);
    sigemptyset(&Held);
    for (int Signal : Interrupts) {
      struct sigaction Action{};
      sigaction(Signal, nullptr, &Action);
      if (Action.sa_handler != SIG_IGN && !sigismember(&PreviousMask, Signal))
        sigaddset(&Held, Signal);
    }
    sigprocmask(SIG_BLOCK, &Held, nullptr);

    // This turns the file size limit into an ordinary error.
    struct sigaction Ignore{};
    Ignore.sa_handler = SIG_IGN;
    sigaction(SIGXFSZ, &Ignore, &PreviousSizeAction);
  }
  SignalShield(const SignalShield &) = delete;
  SignalShield &operator=(const SignalShield &) = delete;
  ~SignalShield() {
    sigaction(SIGXFSZ, &PreviousSizeAction, nullptr);
    sigprocmask(SIG_SETMASK, &PreviousMask, nullptr);
  }

  Error checkForInterrupt() const {
    sigset_t Pending;
    sigpending(&Pending);
    for (int Signal : Interrupts)
      if (sigismember(&Held, Signal) && sigismember(&Pending, Signal))
        return createStringError("interrupted; no file was changed");
    return Error::success();
  }

private:
  static constexpr std::array Interrupts{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  sigset_t Held, PreviousMask;
  struct sigaction PreviousSizeAction{};
};

Error cannot(const FileChange &Change, const Twine &Why) {
  StringRef Verb = !Change.Before ? "create"
                   : Change.After ? "write"
                                  : "remove";
  return createStringError("cannot " + Verb + " '" + Change.Path + "': " + Why);
}

Error cannot(const FileChange &Change, std::error_code EC) {
  return cannot(Change, EC.message());
}

/// Checks that the file is as \p Change expects it.
Error verify(const FileChange &Change) {
  if (!Change.Before) {
    fs::file_status Status;
    std::error_code EC = fs::status(Change.Path, Status, /*follow=*/false);
    if (EC == std::errc::no_such_file_or_directory)
      return Error::success();
    return EC ? cannot(Change, EC) : cannot(Change, "it already exists");
  }
  auto Buffer = MemoryBuffer::getFile(Change.Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return cannot(Change, Buffer.getError());
  if ((*Buffer)->getBuffer() != *Change.Before)
    return cannot(Change, "it has changed since it was read");
  return Error::success();
}

/// The status of the existing file, if \p Change may be made to it.
Expected<fs::file_status> statusIfChangeable(const FileChange &Change) {
  fs::file_status Status;
  if (std::error_code EC = fs::status(Change.Path, Status))
    return cannot(Change, EC);
  if (!fs::is_regular_file(Status))
    return cannot(Change, "it is not a regular file");
  if (Change.Before == Change.After)
    return Status;
  // A rename asks only the folder for permission, and root passes access().
  if (!(Status.permissions() & fs::all_write))
    return cannot(Change, "it is read-only");
  if (std::error_code EC = fs::access(Change.Path, fs::AccessMode::Write))
    return cannot(Change, EC);
  if (Change.After && Status.getLinkCount() > 1)
    return cannot(Change, "it has other hard links, which would keep the old "
                          "text");
  return Status;
}

/// The folder entry that \p Change replaces, by a path without symbolic links.
ErrorOr<std::string> targetOf(const FileChange &Change) {
  SmallString<256> Real;
  bool Follow = Change.Before && Change.After;
  StringRef Known = Follow ? Change.Path : path::parent_path(Change.Path);
  if (std::error_code EC = fs::real_path(Known.empty() ? "." : Known, Real))
    return EC;
  if (!Follow)
    path::append(Real, path::filename(Change.Path));
  return std::string(Real);
}

std::error_code copyOwnerAndMode(const fs::file_status &From, int FD) {
  // Someone who may not give a file away may still be able to set its group.
  // The mode comes last, since a new owner clears the set-ID bits.
  if (fs::changeFileOwnership(FD, From.getUser(), From.getGroup()))
    std::ignore = fs::changeFileOwnership(FD, -1, From.getGroup());
  fs::file_status Now;
  if (!fs::status(FD, Now) && Now.permissions() == From.permissions())
    return {}; // File systems with one fixed mode refuse to set any.
  return fs::setPermissions(FD, From.permissions());
}

/// Makes renames in \p Folder durable, where the file system can.
void syncFolder(const std::string &Folder) {
  int FD = open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (FD < 0)
    return;
  fsync(FD);
  close(FD);
}

/// Prepares changes so that making and undoing each takes one rename, which
/// needs no space. Removes whatever it has left over.
class Transaction {
public:
  Transaction() = default;
  Transaction(const Transaction &) = delete;
  Transaction &operator=(const Transaction &) = delete;
  ~Transaction() {
    for (StringRef Temporary : Temporaries.keys())
      std::ignore = fs::remove(Temporary);
    for (const std::string &Folder : reverse(NewFolders))
      rmdir(Folder.c_str());
  }

  Error stage(const FileChange &Change) {
    std::optional<fs::file_status> Original;
    if (Change.Before)
      if (Error E = statusIfChangeable(Change).moveInto(Original))
        return E;
    if (Change.Before == Change.After)
      return Error::success();
    if (!Change.Before)
      if (std::error_code EC = createFolders(path::parent_path(Change.Path)))
        return cannot(Change, EC);

    ErrorOr<std::string> Target = targetOf(Change);
    if (!Target)
      return cannot(Change, Target.getError());
    if (auto [It, IsNew] = ByTarget.try_emplace(*Target, &Change); !IsNew) {
      if (It->second->After == Change.After)
        return Error::success();
      return cannot(Change, "it is the same file as '" + It->second->Path +
                                "', which changes differently");
    }

    Step &Staged = Steps.emplace_back(Step{&Change, std::move(*Target)});
    if (std::error_code EC = writeTemporaries(Staged, Original))
      return cannot(Change, EC);
    return Error::success();
  }

  Error commit() {
    for (size_t I = 0; I < Steps.size(); ++I) {
      const Step &Next = Steps[I];
      if (std::error_code EC = Next.Change->After
                                   ? fs::rename(Next.New, Next.Target)
                                   : fs::rename(Next.Target, Next.Old))
        return joinErrors(cannot(*Next.Change, EC),
                          rollBack(ArrayRef(Steps).take_front(I)));
    }

    StringSet<> Folders;
    for (const Step &Made : Steps)
      Folders.insert(path::parent_path(Made.Target));
    for (const std::string &Folder : NewFolders)
      Folders.insert(Folder + "/..");
    for (StringRef Folder : Folders.keys())
      syncFolder(Folder.str());
    NewFolders.clear();
    return Error::success();
  }

private:
  struct Step {
    const FileChange *Change;
    std::string Target;
    std::string New; ///< The temporary that becomes the target.
    std::string Old; ///< The temporary from which the target is restored.
  };

  std::error_code createFolders(StringRef Folder) {
    if (Folder.empty() || fs::exists(Folder))
      return {};
    if (std::error_code EC = createFolders(path::parent_path(Folder)))
      return EC;
    if (std::error_code EC =
            fs::create_directory(Folder, /*IgnoreExisting=*/false, fs::all_all))
      return EC == std::errc::file_exists ? std::error_code() : EC;
    NewFolders.emplace_back(Folder);
    return {};
  }

  std::error_code
  writeTemporaries(Step &Staged,
                   const std::optional<fs::file_status> &Original) {
    const FileChange &Change = *Staged.Change;
    // A file to be removed is moved over an empty temporary.
    if (!Change.After)
      return writeBeside(Staged.Target, "", std::nullopt, false, Staged.Old);
    if (std::error_code EC = writeBeside(Staged.Target, *Change.After, Original,
                                         /*KeepTimes=*/false, Staged.New))
      return EC;
    if (!Change.Before)
      return {};
    return writeBeside(Staged.Target, *Change.Before, Original,
                       /*KeepTimes=*/true, Staged.Old);
  }

  /// Writes \p Bytes to a new \p Temporary that can stand in for \p Original.
  std::error_code writeBeside(StringRef Target, StringRef Bytes,
                              const std::optional<fs::file_status> &Original,
                              bool KeepTimes, std::string &Temporary) {
    // fs::createUniqueFile would also replace each '%' in the folder's name.
    SmallString<32> Name;
    fs::createUniquePath(".hone-%%%%%%%%%%%%%%%%.tmp", Name,
                         /*MakeAbsolute=*/false);
    Temporary = (path::parent_path(Target) + "/" + Name).str();
    int FD = -1;
    if (std::error_code EC =
            fs::openFileForWrite(Temporary, FD, fs::CD_CreateNew, fs::OF_None,
                                 Original ? 0600 : 0666))
      return EC;
    Temporaries.insert(Temporary);

    raw_fd_ostream OS(FD, /*shouldClose=*/true, /*unbuffered=*/true);
    OS << Bytes;
    std::error_code EC = OS.error();
    if (!EC && Original)
      EC = copyOwnerAndMode(*Original, FD);
    if (!EC && KeepTimes)
      std::ignore = fs::setLastAccessAndModificationTime(
          FD, Original->getLastAccessedTime(),
          Original->getLastModificationTime());
    // EINVAL says that the file system has no such operation.
    if (!EC && fsync(FD) != 0 && errno != EINVAL)
      EC = errnoAsErrorCode();
    OS.close();
    if (!EC)
      EC = OS.error();
    OS.clear_error();
    return EC;
  }

  Error rollBack(ArrayRef<Step> Made) {
    Error Failures = Error::success();
    for (const Step &Last : reverse(Made)) {
      bool Existed = Last.Change->Before.has_value();
      std::error_code EC =
          Existed ? fs::rename(Last.Old, Last.Target) : fs::remove(Last.Target);
      if (!EC)
        continue;
      std::string Message = "cannot undo the change to '" + Last.Change->Path +
                            "': " + EC.message();
      if (Existed) {
        Temporaries.erase(Last.Old);
        Message += "; its old text is in '" + Last.Old + "'";
      }
      Failures = joinErrors(std::move(Failures),
                            createStringError(EC, Twine(Message)));
    }
    return Failures;
  }

  std::vector<Step> Steps;
  StringMap<const FileChange *> ByTarget;
  StringSet<> Temporaries;
  std::vector<std::string> NewFolders;
};

} // namespace

Error applyChanges(ArrayRef<FileChange> Changes) {
  // The shield outlives the transaction, so a signal finds everything tidy.
  SignalShield Shield;
  Transaction Files;
  for (const FileChange &Change : Changes) {
    if (Error E = Files.stage(Change))
      return E;
    if (Error E = Shield.checkForInterrupt())
      return E;
  }
  for (const FileChange &Change : Changes)
    if (Error E = verify(Change))
      return E;
  if (Error E = Shield.checkForInterrupt())
    return E;
  return Files.commit();
}

} // namespace hone
