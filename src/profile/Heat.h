// Shares a profile's time out among a project's functions and loops.

#ifndef HONE_SRC_PROFILE_HEAT_H
#define HONE_SRC_PROFILE_HEAT_H

#include "profile/LineMap.h"
#include "profile/Share.h"

namespace hone {

/// Each sample has one owner: the innermost loop of the project that it is in,
/// or else its function. A loop thus owns its calls of small helpers and of
/// libraries, and not those of functions with loops of their own.
class Heat {
public:
  Heat(const Profile &Measured, llvm::ArrayRef<Skeleton> Functions,
       Sources &Files);

  enum Reach { Own, WithCallees };
  /// Of the function, loop or region that starts at \p Where. None for code
  /// that runs on a device, since the profile is the host's.
  std::optional<Share> shareAt(const Place &Where, Reach Counted) const;

  /// A nest, or a function for what no nest of it owns.
  struct Spot {
    double Part = 0;
    std::string Name;
    const Skeleton *Function = nullptr; ///< Null outside the project.
    const Skeleton::Part *Nest = nullptr;
    /// If the profile has no lines for it, what it may have inlined, and
    /// itself.
    std::vector<const Skeleton *> Merged;
  };
  /// The largest first.
  std::vector<Spot> spots() const;
  /// Whether any time is in the project's functions.
  bool knowsProject() const { return !Times.empty(); }
  bool hasLines() const;

  std::vector<std::string> Warnings;

private:
  struct Time {
    double Own = 0, WithCallees = 0;
    double Direct = 0; ///< Of a function: what none of its parts owns.
    bool HasLines = false;
  };
  struct Step : LineMap::Hit {
    bool IsInlined = false;
  };

  std::vector<Step> stepsOf(const Profile::Sample &Taken, LineMap &Lines);
  void findCallbacks(const Profile &Measured, LineMap &Lines);
  void add(const Profile::Sample &Taken, double Part, LineMap &Lines);
  void guessInlining(const Skeleton &Caller, const Skeleton &Into,
                     LineMap &Lines);
  Time timeOf(const Skeleton::Part &Code) const;

  llvm::ArrayRef<Skeleton> Functions;
  Sources &Files;
  std::map<const Skeleton::Part *, Time> Times;
  std::map<std::string, double> Elsewhere;
  /// The names whose calls lead into the project, which has their time already.
  std::set<std::string> CallingBack;
  /// For a function that the profile lacks, those that may have its time.
  std::map<const Skeleton *, std::set<const Skeleton *>> Hosts;
  /// For each name in the profile, the loops of its latest sample.
  std::map<std::string, Step> Latest;
};

} // namespace hone

#endif
