// Builds a project with some of its rewrites.

#ifndef HONE_SRC_VERIFY_BUILDS_H
#define HONE_SRC_VERIFY_BUILDS_H

#include "project/Pipeline.h"
#include "verify/Behaviour.h"
#include "verify/Counters.h"

namespace hone::verify {

/// The rewrites that a build has, as indices of verdicts.
using Choice = std::vector<size_t>;

/// A copy in which the program is built, until this goes.
class Build {
public:
  Build(Scratch &Place, unsigned Copy) : Place(&Place), Copy(Copy) {}
  Build(Build &&Other) noexcept
      : Place(std::exchange(Other.Place, nullptr)), Copy(Other.Copy) {}
  ~Build() {
    if (Place)
      Place->discard(Copy);
  }

  llvm::Expected<Behaviour> run(const Options &Given, double Limit) const;

private:
  Scratch *Place;
  unsigned Copy;
};

class Builder {
public:
  Builder(Pipeline &Run, llvm::ArrayRef<Verdict> All)
      : Run(Run), All(All), Place(Run.Subject.Root) {}

  /// AsSaved has the rewrites of the sources, whatever is chosen.
  enum Flavour { AsGiven, Unfused, WithLines, AsSaved };
  llvm::Expected<Build> build(const Choice &Chosen, Flavour Mode = AsGiven,
                              Counters *Counting = nullptr);
  /// Profiles a run without the rewrites.
  llvm::Expected<Profile> record();
  std::string pathFor(llvm::StringRef Name) const {
    return Place.pathFor(Name);
  }

private:
  llvm::Error writeSources(const Choice &Chosen, Counters *Counting);
  /// A line of shell after which the compilers on PATH build in that way.
  llvm::Expected<std::string> prologueFor(Flavour Mode);

  Pipeline &Run;
  llvm::ArrayRef<Verdict> All;
  Scratch Place;
};

} // namespace hone::verify

#endif
