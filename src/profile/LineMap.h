// Finds the functions and loops at a profile's lines.

#ifndef HONE_SRC_PROFILE_LINEMAP_H
#define HONE_SRC_PROFILE_LINEMAP_H

#include "hone/analyses/Skeleton.h"
#include "profile/Profile.h"
#include "project/Sources.h"

namespace hone {

class LineMap {
public:
  /// Adds to \p Warnings each file whose lines do not fit \p Measured.
  LineMap(const Profile &Measured, llvm::ArrayRef<Skeleton> Functions,
          Sources &Files, std::vector<std::string> &Warnings);

  struct Hit {
    const Skeleton *Function = nullptr;
    std::vector<const Skeleton::Part *> Parts; ///< Outermost first.
  };
  /// What is at the line of \p Frame.
  const Hit &at(const Profile::Frame &Frame) { return Hits[&Frame]; }
  /// The functions that a profile calls \p Name, as it also does their
  /// versions.
  llvm::ArrayRef<const Skeleton *> named(llvm::StringRef Name) const;

private:
  void addVersions(const std::string &Path);
  const std::string *fileFor(const Profile::Frame &Frame) const;
  /// Fills in Hits, or returns false if \p Frames are of another text.
  bool place(const std::string &Path,
             llvm::ArrayRef<const Profile::Frame *> Frames);
  bool startsAt(const Skeleton &Function, unsigned Line);
  Hit hitIn(const std::string &Path, unsigned Line, bool IsRewritten);

  Sources &Files;
  std::map<std::string, std::vector<const Skeleton *>> ByFile;
  llvm::StringMap<std::vector<const Skeleton *>> ByName;
  std::map<const Profile::Frame *, Hit> Hits;
  /// The first and last line of each part, with generated code and without.
  std::map<std::pair<const Skeleton::Part *, bool>,
           std::pair<unsigned, unsigned>>
      Extents;
};

} // namespace hone

#endif
