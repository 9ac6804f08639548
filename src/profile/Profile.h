// A profile of a run, in one form for all the formats that users have.

#ifndef HONE_SRC_PROFILE_PROFILE_H
#define HONE_SRC_PROFILE_PROFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <set>
#include <vector>

namespace hone {

struct Profile {
  struct Frame {
    /// Plain. With a line, it may be the function that this one is inlined
    /// into.
    std::string Function;
    std::string File; ///< As the compiler spelled it; may be empty.
    unsigned Line = 0;
    bool IsInlined = false; ///< Into the next frame of its stack.
    unsigned StartLine = 0; ///< Where the function is declared, if known.

    auto operator<=>(const Frame &) const = default;
  };
  struct Sample {
    double Weight = 0;
    std::vector<const Frame *> Stack; ///< Innermost first.
    /// The weight is that of all calls of the first frame from the second, and
    /// other samples have it too.
    bool IsCall = false;
  };

  Profile() = default;
  Profile(Profile &&) = default;
  Profile &operator=(Profile &&) = default;

  const Frame *intern(Frame New) {
    return &*Frames.insert(std::move(New)).first;
  }
  double total() const;

  std::vector<Sample> Samples;
  std::vector<std::string> Warnings;

private:
  std::set<Frame> Frames;
};

/// Tells the format from \p Text, after which a null byte must follow. Programs
/// that changed after the time \p Written give no lines.
llvm::Expected<Profile> parseProfile(llvm::StringRef Text,
                                     llvm::sys::TimePoint<> Written);
llvm::Expected<Profile> readProfile(const std::string &Path);

/// The name of the function behind \p Symbol, without scope, parameters or the
/// suffix of a clone. For a lambda it is the function that holds it.
std::string plainNameOf(llvm::StringRef Symbol);

} // namespace hone

#endif
