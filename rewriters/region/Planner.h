// Plans a version of a directive's region or of a loop nest, where it stands.

#ifndef HONE_REWRITERS_REGION_PLANNER_H
#define HONE_REWRITERS_REGION_PLANNER_H

#include "hone/analyses/Constructs.h"
#include "region/Hoists.h"
#include "region/RegionGuard.h"
#include "version/Version.h"

namespace hone::reuse {

/// A region in one instantiation of its function.
struct Instance {
  const Usage *Uses;
  Construct Region;
};

/// The model of one instance, and the guard that its version will have.
class RegionPlanner {
public:
  RegionPlanner(VersionWriter &Writer, Callers &Known, const Instance &Subject,
                const Candidate &About);

  std::optional<Decline> open();
  /// Those that the guard could protect, apart from the text that \p Taken
  /// edit.
  std::vector<Hoist> hoists(llvm::ArrayRef<Edit> Taken);
  /// Gives \p Fast, which has its edits, a frame and premises. The result
  /// refers to this.
  OrDecline<Version> complete(Version Fast,
                              llvm::ArrayRef<const Range *> Readable,
                              llvm::ArrayRef<Assumption> Assumed);

  Unit &U;
  const Settings &Given;
  const Candidate &About;
  const Construct &Whole;
  FileText Text;
  Placement Data;

private:
  void model();
  std::optional<Decline> addConfiguration(Premises &Needs);
  void addRounding(Version &Fast) const;

  Callers &Known;
  const Usage &Uses;
  const clang::FunctionDecl &Function;
  std::unique_ptr<Excerpt> Source;
  std::optional<RegionText> Copied;

public:
  std::optional<Region> Model;
  std::optional<Body> Code;
  std::optional<RegionGuard> Guard;
  std::optional<Decline> Distrust; ///< Why some loads are not taken as steady.
};

/// Adds to \p Needs what the proof about \p Code takes for granted of the
/// build.
std::optional<Decline> assumeConfiguration(Unit &U, const Passage &Proved,
                                           const Body &Code, Premises &Needs);

using Drafter = llvm::function_ref<OrDecline<Version>(RegionPlanner &)>;

/// Every instantiation compiles the copy, so all of \p Instances must want the
/// same.
OrDecline<Plan> planInPlace(VersionWriter &Writer, Callers &Known,
                            llvm::ArrayRef<Instance> Instances,
                            Candidate &About, Drafter Draft);

/// The name under which the regions of \p Function are reported.
std::string plainNameOf(const clang::FunctionDecl &Function);

} // namespace hone::reuse

#endif
