#include "version/Version.h"

#include "hone/analyses/Directives.h"
#include "hone/rewriters/Marks.h"
#include "text/Naming.h"
#include "version/Exactness.h"
#include "version/Frames.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

void Draft::fingerprint(Plan &Finished) const {
  std::set<std::string> Sources;
  for (const Premises &Case : Fast.Needs) {
    Sources.insert(Case.Build.Sources);
    for (const Premise &Each : Case.OnEntry)
      if (const auto *Untested = std::get_if<premise::ApartInAllCalls>(&Each))
        Sources.insert("apart " + Untested->First + " " + Untested->Second);
  }
  Finished.Fingerprint = fingerprintOf(Sources, Finished);
}

std::string languageOf(Unit &U, const FunctionDecl &Function) {
  const LangOptions &Language = U.ast().getLangOpts();
  auto [File, Name] =
      U.sources().getDecomposedExpansionLoc(Function.getLocation());
  std::vector<std::string> Tests;
  // Units that hone never saw may include a header.
  if (File != U.sources().getMainFileID())
    Tests.emplace_back(Language.CPlusPlus ? "defined(__cplusplus)"
                                          : "!defined(__cplusplus)");
  // A macro in front of the name may be `__host__ __device__` there.
  ArrayRef<RawToken> Before =
      GapFinder("", U.tokensOf(File)).tokensBefore(Name);
  for (const RawToken &Each : llvm::reverse(Before)) {
    if (!Language.CPlusPlus || Language.CUDA || Each.InDirective ||
        Each.is(";") || Each.is("{") || Each.is("}"))
      break;
    if (Each.Kind == RawToken::Word && isMacro(U, Each.Text)) {
      Tests.emplace_back("!HONE_HAS_DEVICE");
      break;
    }
  }
  return llvm::join(Tests, " && ");
}

std::string VersionWriter::nameFor(const Candidate &About, const Twine &Stem) {
  auto [Known, IsNew] = Names.try_emplace({About.Where, Stem.str()});
  if (IsNew)
    Known->second = freshName(U, Stem, Chosen);
  return Known->second;
}

const KernelUses &VersionWriter::kernelUses() {
  if (!Uses)
    Uses = kernelUsesOf(U);
  return *Uses;
}

OrDecline<Plan> VersionWriter::planOf(Version Fast, Candidate &About) {
  Plan Result = std::move(Fast.Outline);
  Draft D{*this, Fast, About, Result};
  const auto *Function = std::get_if<const FunctionText *>(&Fast.Original);
  std::optional<Decline> Refused = clashWithHelpers(U, About.Where);
  const reuse::RegionText *Region =
      Function ? nullptr : std::get<1>(Fast.Original);
  if (!Refused && (Function || Region->IsNest) && U.side() == Side::Host)
    if (const FunctionDecl *Caller = findRetargetedCaller(
            U, Function ? (*Function)->declaration() : *Region->Function))
      Refused = {Reason::UnsupportedDeclaration,
                 U.placeOf(Caller->getLocation()),
                 "'" + Caller->getNameAsString() +
                     "' may inline it for another processor, and a version "
                     "would not be compiled for that"};
  if (!Refused)
    Refused = keepBits(D);
  if (!Refused)
    Refused = !Function                  ? frameRegion(D, *Region)
              : U.side() == Side::Device ? frameKernel(D, **Function)
                                         : frameFunction(D, **Function);
  if (Refused)
    return *Refused;
  D.fingerprint(Result);
  return Result;
}

} // namespace hone
