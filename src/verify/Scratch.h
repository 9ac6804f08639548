// Copies of a project, and commands that run in them.

#ifndef HONE_SRC_VERIFY_SCRATCH_H
#define HONE_SRC_VERIFY_SCRATCH_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <filesystem>
#include <map>

namespace hone::verify {

struct Ending {
  std::string Status; ///< In words; empty for exit status 0.
  std::string Output, Diagnostics;
  double Seconds = 0;
  bool IsCrash = false;
};

/// A temporary folder. An interrupt makes run() fail, and takes effect once the
/// folder is gone.
class Scratch {
public:
  explicit Scratch(std::string Root);
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  /// Makes a copy of the project, and enters it. Returns its number.
  llvm::Expected<unsigned> addCopy();
  /// Moves a copy to top(). Programs record where they were built, so all are
  /// built and run at one path.
  llvm::Error enter(unsigned Copy);
  void discard(unsigned Copy);
  std::string top() const;
  /// A place outside the copies.
  std::string pathFor(llvm::StringRef Name) const;

  /// Runs \p Command with sh in top(), for at most \p Limit seconds unless that
  /// is 0.
  llvm::Expected<Ending> run(const std::string &Command, double Limit = 0);

  /// Whether a copy lacks a folder that CMake or Meson had configured.
  bool LacksBuildFolder = false;

private:
  void copyFolder(const std::string &From, const std::string &To);
  std::string restingPlaceOf(unsigned Copy) const;

  /// Fails if a command wrote through a link, since all copies then share that.
  llvm::Error checkSurroundings();

  /// Folders that no command should change, and when they last changed.
  std::map<std::string, std::filesystem::file_time_type> Watched;
  std::string Root, Folder;
  unsigned Copies = 0, Entered = 0; ///< Copies count from 1.
  sigset_t Awaited, Earlier;
};

} // namespace hone::verify

#endif
