#include "restrict/Launcher.h"

#include "hone/analyses/Directives.h"
#include "hone/analyses/Names.h"
#include "hone/rewriters/Marks.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

const DeclRefExpr *nameIn(const Launch &Call) {
  return dyn_cast<DeclRefExpr>(
      Call.Calls.front()->getCallee()->IgnoreImpCasts());
}

class LauncherBuilder {
public:
  LauncherBuilder(Unit &U, const FunctionText &Text, Plan &Result)
      : U(U), Text(Text), Kernel(Text.declaration()), Result(Result) {
    for (const FunctionDecl *Each : Kernel.redecls())
      if (isBefore(Each->getLocation(), Text.begin()) &&
          Each->getLocation().isFileID() && !Kernel.isTemplated() &&
          Each->getLexicalDeclContext()->isFileContext() &&
          U.placeOf(Each->getLocation()).File ==
              U.placeOf(Kernel.getLocation()).File &&
          isCompiledWith(Each->getLocation(), Text.end()) &&
          isCompiledWith(Text.end(), Each->getLocation()) &&
          sharesSpelling(*Each))
        Prototype = Each; // Redeclarations come latest first.
  }

  /// Edits \p Call, or says why not.
  std::string add(const Launch &Call) {
    const DeclRefExpr *Name = nameIn(Call);
    const CallExpr &Configuration = *Call.Calls.front()->getConfig();
    SourceLocation Open = Configuration.getBeginLoc(),
                   Close = Configuration.getRParenLoc();
    if (!Name || Name->getBeginLoc().isMacroID() || !isSpelled(Open, "<<<") ||
        !isSpelled(Close, ">>>") ||
        !isSpelled(Name->getLocation(), Kernel.getName()))
      return "this launch is spelled through a macro or an expression";
    if (Call.Caller->hasAttr<CUDAGlobalAttr>() ||
        (Call.Caller->hasAttr<CUDADeviceAttr>() &&
         !Call.Caller->getAttr<CUDADeviceAttr>()->isImplicit()))
      return "this launch is in device code";
    if (Call.Kernels.size() > 1 || Call.MayChooseOtherwise)
      return "with other types this launch could select another overload";
    if (isa<UsingShadowDecl>(Name->getFoundDecl()) ||
        Call.Calls.front()->usesADL())
      return "this launch finds the kernel by a lookup that would miss the "
             "launcher";
    if (Call.dependsOnOrder())
      return "this launch changes a variable that it uses twice, in an order "
             "that a call would not guarantee";
    if (!isCompiledWith(Text.end(), Open))
      return "this launch is also compiled where this definition is not";
    bool IsEarly = isBefore(Open, Text.end());
    if (IsEarly && !(Prototype && isBefore(Prototype->getLocation(), Open)))
      return "this launch comes before the kernel's definition";
    if (Explicit.value_or(Name->getNumTemplateArgs()) !=
            Name->getNumTemplateArgs() ||
        (Name->hasExplicitTemplateArgs() && Name->getNumTemplateArgs() == 0))
      return "this launch gives another number of template arguments";
    if (!canSplitTemplateAt(Name->getNumTemplateArgs()))
      return "a launcher cannot repeat the kernel's default template arguments";

    Explicit = Name->getNumTemplateArgs();
    HasEarlyLaunch |= IsEarly;
    IsAlwaysLaunched |= isCompiledWith(Open, Text.end());
    unsigned Length = Kernel.getName().size();
    Result.Sites.push_back(
        {placeOf(U, Call),
         {{U.placeOf(Name->getBeginLoc()).Offset, 0, LaunchMarker.str()},
          {U.placeOf(Name->getLocation()).Offset + Length, 0,
           Result.Entry.substr(Length)},
          {U.placeOf(Open).Offset, 3, "("},
          {U.placeOf(Close).Offset, 3, ")"}}});
    return "";
  }

  void define(StringRef CloneName, const Guard &Test) {
    std::string Clone = CloneName.str() + Text.templateArguments();
    std::string Original = originalName() + Text.templateArguments();
    std::vector<std::string> Declared, Defaulted, Arguments;
    for (unsigned I = 0; I < Kernel.getNumParams(); ++I) {
      Declared.push_back(Text.parameter(I));
      Defaulted.push_back(Text.parameter(I) + Text.defaultOf(I));
      Arguments.push_back(Text.nameOf(I));
    }
    std::string Call =
        "<<<hone_grid, hone_block, hone_shared, hone_stream>>>(" +
        llvm::join(Arguments, ", ") + ");\n";
    std::string Body = " {\nif (HONE_CHOOSE(\"" + Kernel.getNameAsString() +
                       "\", hone_suits(" + Clone + ", " + Original + ") && " +
                       Test.Call + "))\n" + Clone + Call + "else\n" + Original +
                       Call + "}\n";

    // What launches spell out parameterises the class; the rest is deduced.
    unsigned Split = Explicit.value_or(Text.numTemplateParameters());
    auto Class = [&](const std::string &Definition) {
      return withInternalLinkage(
                 Text.templateHeader(0, Split) + "struct " + Result.Entry +
                 " : hone_launch {\nusing hone_launch::hone_launch;\n" +
                 Text.templateHeader(Split) + "HONE_UNUSED void operator()(" +
                 llvm::join(Defaulted, ", ") + ") const" + Definition + "};") +
             useOfLauncher();
    };
    if (!HasEarlyLaunch) {
      Result.Blocks.back().Pieces.push_back({Class(Body)});
      return;
    }
    Result.Blocks.back().Pieces.push_back(
        {"void " + Result.Entry + "::operator()(" + llvm::join(Declared, ", ") +
         ") const" + Body});
    Result.Blocks.insert(Result.Blocks.begin(),
                         {Text.gapAfter(*Prototype), {{Class(";\n")}}});
  }

private:
  /// Keeps the launcher apart from a namesake in another unit. nvcc's stubs
  /// name the unnamed namespace, and fail if lookup can find a second one.
  std::string withInternalLinkage(const std::string &Class) const {
    if (Kernel.isInAnonymousNamespace())
      return Class;
    std::string Unnamed = "namespace {\n" + Class + "\n} // namespace";
    if (Kernel.getEnclosingNamespaceContext()->isTranslationUnit())
      return Unnamed;
    return "namespace hone_private {\n" + Unnamed +
           "\n} // namespace hone_private\nusing hone_private::" +
           Result.Entry + ";";
  }

  /// The launcher copies the definition's template header, which lacks a
  /// prototype's defaults, and its class may have defaults only at the end.
  bool canSplitTemplateAt(unsigned Split) const {
    const TemplateParameterList *List = Kernel.getDescribedTemplateParams();
    bool SawDefault = false;
    for (unsigned I = 0; List && I < List->size(); ++I) {
      auto Read = [](const auto *Each) {
        return std::pair(Each->hasDefaultArgument(),
                         Each->defaultArgumentWasInherited());
      };
      const auto *Type = dyn_cast<TemplateTypeParmDecl>(List->getParam(I));
      auto [HasDefault, IsInherited] =
          Type ? Read(Type)
               : Read(cast<NonTypeTemplateParmDecl>(List->getParam(I)));
      bool IsSpelled = HasDefault && !IsInherited;
      if (I < Split ? SawDefault && !IsSpelled : IsInherited)
        return false;
      SawDefault |= IsSpelled;
    }
    return true;
  }

  /// nvcc warns, whatever the attributes, in a build that has no launch.
  std::string useOfLauncher() const {
    if (IsAlwaysLaunched || Kernel.isTemplated() ||
        !U.sources().isInMainFile(Text.end()))
      return "";
    return "\nstatic_assert(sizeof &" + Result.Entry +
           "::operator(), \"counts as a use\");";
  }

  bool isBefore(SourceLocation A, SourceLocation B) const {
    const SourceManager &Sources = U.sources();
    return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(A),
                                             Sources.getExpansionLoc(B));
  }

  bool isSpelled(SourceLocation Loc, StringRef Token) const {
    return Loc.isFileID() && U.isUserCode(Loc) &&
           StringRef(U.sources().getCharacterData(Loc)).starts_with(Token);
  }

  /// Whether \p Needed is compiled in every configuration in which \p User is.
  bool isCompiledWith(SourceLocation Needed, SourceLocation User) const {
    std::vector<BranchRef> Given = U.directives().around(User);
    return llvm::all_of(U.directives().around(Needed), [&](BranchRef Branch) {
      return llvm::any_of(Given, [&](BranchRef Other) {
        return Branch.Group->testFor(Branch.Number) ==
               Other.Group->testFor(Other.Number);
      });
    });
  }

  /// Whether the definition's parameter list can be repeated after \p Earlier.
  bool sharesSpelling(const FunctionDecl &Earlier) const {
    for (auto [A, B] : llvm::zip(Earlier.parameters(), Kernel.parameters()))
      if (A->getOriginalType().getUnqualifiedType() !=
              B->getOriginalType().getUnqualifiedType() ||
          A->hasDefaultArg() != B->hasDefaultArg())
        return false;
    for (unsigned I = 0; I < Kernel.getNumParams(); ++I)
      for (const RawToken &Word : tokenise(Text.parameter(I), Comments::Drop))
        for (const Directives::Change &Change :
             U.directives().changesOf(Word.Text))
          if (isBefore(Earlier.getLocation(), Change.Loc))
            return false;
    return true;
  }

  /// A parameter may hide the kernel's own name.
  std::string originalName() const {
    bool IsHidden =
        llvm::any_of(Kernel.parameters(), [&](const ParmVarDecl *Each) {
          return Each->getDeclName() == Kernel.getDeclName();
        });
    return IsHidden ? globalName(Kernel) : Kernel.getNameAsString();
  }

  Unit &U;
  const FunctionText &Text;
  const FunctionDecl &Kernel;
  Plan &Result;
  const FunctionDecl *Prototype = nullptr;
  std::optional<unsigned> Explicit;
  bool HasEarlyLaunch = false, IsAlwaysLaunched = false;
};

std::optional<Decline> raceIn(const Unit &U, const Launch &Call,
                              ArrayRef<std::string> IgnoredIndices) {
  for (StringRef Index : IgnoredIndices)
    if (std::optional<uint64_t> Extent = Call.extentOf(Index); Extent > 1U)
      return Decline{Reason::DataRace, placeOf(U, Call),
                     ("this launch gives '" + Index + "' " + Twine(*Extent) +
                      " values and the kernel never reads it, so " +
                      Twine(*Extent) +
                      " threads race on each element that it writes")
                         .str()};
  return std::nullopt;
}

} // namespace

Place placeOf(const Unit &U, const Launch &Call) {
  return U.placeOf(Call.Calls.front()->getBeginLoc());
}

void addLauncher(Unit &U, const FunctionText &Kernel, const KernelUses &Uses,
                 ArrayRef<std::string> IgnoredIndices, StringRef Clone,
                 const Guard &Test, Plan &Result, std::vector<Decline> &Races) {
  LauncherBuilder Builder(U, Kernel, Result);
  std::optional<Decline> Skipped;
  for (const auto &[Loc, Call] : Uses.Launches) {
    if (!Call.Kernels.contains(&Kernel.declaration()))
      continue;
    if (std::optional<Decline> Race = raceIn(U, Call, IgnoredIndices))
      Races.push_back(*Race);
    else if (std::string Why = Builder.add(Call); !Why.empty() && !Skipped)
      Skipped = {Reason::NoLaunch, placeOf(U, Call), Why};
  }
  Builder.define(Clone, Test);
  if (!Result.Sites.empty())
    return;
  Result.NoSites = !Races.empty() ? Races.front()
                   : Skipped
                       ? *Skipped
                       : Decline{Reason::NoLaunch,
                                 U.placeOf(Kernel.declaration().getLocation()),
                                 "its unit does not launch it by name"};
}

} // namespace hone
