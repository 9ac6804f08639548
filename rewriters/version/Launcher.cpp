#include "version/Launcher.h"

#include "hone/analyses/Directives.h"
#include "hone/analyses/Names.h"
#include "hone/rewriters/Marks.h"
#include "text/FileText.h"
#include "text/Naming.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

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

/// Whether a launcher that is declared after the first declaration of \p Kernel
/// can be called, and linked to, wherever the kernel can.
bool canExport(const Unit &U, const FunctionDecl &Kernel) {
  const FunctionDecl &First = *Kernel.getFirstDecl();
  FunctionTypeLoc Type = First.getFunctionTypeLoc();
  return First.hasAttr<CUDAGlobalAttr>() && First.isExternallyVisible() &&
         First.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         !First.isThisDeclarationADefinition() &&
         U.isUserCode(First.getLocation()) &&
         First.getLexicalDeclContext()->getRedeclContext()->isFileContext() &&
         Type && First.getLocation().isFileID() &&
         Type.getLParenLoc().isFileID() && Type.getRParenLoc().isFileID() &&
         llvm::all_of(Kernel.redecls(), [&](const FunctionDecl *Each) {
           return !Each->hasAttr<VisibilityAttr>() && !Each->isWeak() &&
                  !Each->isInlined() &&
                  Each->getMinRequiredArguments() ==
                      First.getMinRequiredArguments();
         });
}

std::string signatureOf(const FunctionDecl &Kernel) {
  return Kernel.getQualifiedNameAsString() + " " +
         Kernel.getType().getCanonicalType().getAsString();
}

SourceLocation locationOf(const Launch &Call) {
  return Call.Calls.front()->getRParenLoc();
}

/// A launcher's copy of a default would outlive an edit to it.
std::string objectionToDefaults(const Launch &Call) {
  return llvm::any_of(Call.Calls.front()->arguments(),
                      llvm::IsaPred<CXXDefaultArgExpr>)
             ? "this launch leaves an argument to its default"
             : "";
}

std::string objectionToPrototype(Unit &U, const FunctionDecl &Kernel,
                                 const Launch &Call) {
  if (std::string Objection = objectionToDefaults(Call); !Objection.empty())
    return Objection;
  return isCompiledWith(U, Kernel.getFirstDecl()->getLocation(),
                        U.sources().getExpansionLoc(locationOf(Call)))
             ? ""
             : "this launch is also compiled where the prototype is not";
}

class LauncherBuilder {
public:
  LauncherBuilder(Unit &U, const KernelClone &Clone, Plan &Result)
      : U(U), Clone(Clone), Text(Clone.Kernel), Kernel(Text.declaration()),
        Result(Result) {
    for (const FunctionDecl *Each : Kernel.redecls())
      if (isBefore(U, Each->getLocation(), Text.begin()) &&
          Each->getLocation().isFileID() && !Kernel.isTemplated() &&
          Each->getLexicalDeclContext()->isFileContext() &&
          (isInOwnFile(Each->getLocation()) ||
           (Each->getLexicalDeclContext()->isTranslationUnit() &&
            Kernel.getLexicalDeclContext()->isTranslationUnit() &&
            includeOf(*Each).isValid())) &&
          standsWith(*Each) && sharesSpelling(*Each))
        Prototype = Each; // Redeclarations come latest first.
  }

  /// Makes the launcher fit \p Call, or says why not.
  std::string serve(const Launch &Call) {
    const DeclRefExpr *Name = nameIn(Call);
    SourceLocation At = U.sources().getExpansionLoc(locationOf(Call));
    if (!isCompiledWith(U, Text.end(), At) ||
        !isCompiledWith(U, Text.end(),
                        U.sources().getSpellingLoc(locationOf(Call))))
      return "this launch is also compiled where this definition is not";
    bool IsEarly = isBefore(U, At, Text.end());
    if (IsEarly &&
        !(Prototype && isBefore(U, Prototype->getLocation(), At) &&
          (isInOwnFile(Prototype->getLocation()) ||
           isInOwnFile(U.sources().getSpellingLoc(locationOf(Call))))))
      return "this launch comes before the kernel's definition";
    if (Explicit.value_or(Name->getNumTemplateArgs()) !=
            Name->getNumTemplateArgs() ||
        (Name->hasExplicitTemplateArgs() && Name->getNumTemplateArgs() == 0))
      return "this launch gives another number of template arguments";
    if (std::string Objection = objectionToDefaults(Call); !Objection.empty())
      return Objection;
    if (inheritsDefaultFrom(Name->getNumTemplateArgs()))
      return "a launcher cannot repeat the kernel's default template arguments";

    Explicit = Name->getNumTemplateArgs();
    HasEarlyLaunch |= IsEarly;
    IsAlwaysLaunched |= isCompiledWith(U, At, Text.end());
    return "";
  }

  void serve(const ApiLaunch &Call) {
    SourceLocation At = U.sources().getExpansionLoc(Call.Call->getBeginLoc());
    if (Call.Kernel->getDecl()->getCanonicalDecl() !=
            Kernel.getCanonicalDecl() ||
        HasEarlyLaunch || !Clone.ExtraArguments.empty() ||
        isBefore(U, At, Text.end()) || !isCompiledWith(U, Text.end(), At) ||
        llvm::any_of(Kernel.parameters(), [](const ParmVarDecl *Each) {
          return Each->getType()->isReferenceType();
        }))
      return;
    if (std::optional<Site> Edited = editApiLaunch(U, Call, Result.Entry);
        Edited && !llvm::is_contained(Result.Sites, *Edited)) {
      Result.Sites.push_back(*Edited);
      HasApiLaunch = true;
    }
  }

  void define() {
    if (!HasEarlyLaunch && !HasApiLaunch && !Kernel.isTemplated() &&
        Clone.ExtraArguments.empty() &&
        Kernel.getEnclosingNamespaceContext()->isTranslationUnit()) {
      Result.Blocks.back().Pieces.push_back(
          {"HONE_LAUNCHER(\"" + Kernel.getNameAsString() + "\", " +
           Result.Entry + ", " + originalName() + ", " + Clone.Name + ", (" +
           Text.parameters() + "), (" + Text.arguments() + "), " +
           Clone.Test.Call + ");"});
      return;
    }
    // What launches spell out parameterises the class; the rest is deduced.
    unsigned Split = Explicit.value_or(Text.numTemplateParameters());
    auto Class = [&](const std::string &Definition) {
      return withInternalLinkage(
          Text.templateHeader(0, Split) + classHead() +
          Text.templateHeader(Split, UINT_MAX, /*WithDefaults=*/true) +
          "HONE_UNUSED void operator()(" + Text.parameters() + ") const" +
          Definition + "};");
    };
    if (HasEarlyLaunch) {
      defineOutsideClass();
      Result.Blocks.insert(Result.Blocks.begin(),
                           {isInOwnFile(Prototype->getLocation())
                                ? Text.gapAfter(*Prototype)
                                : Text.gapAfterInclude(includeOf(*Prototype)),
                            {{Class(";\n")}}});
    } else {
      Result.Blocks.back().Pieces.push_back(
          {Class(body() + (HasApiLaunch ? apiMember() : ""))});
    }
    // nvcc warns, whatever the attributes, in a build that has no launch.
    if (!IsAlwaysLaunched && !Kernel.isTemplated() &&
        U.sources().isInMainFile(Text.end()))
      Result.Blocks.back().Pieces.push_back(
          {.Generated = "static_assert(sizeof &" + Result.Entry +
                        "::operator(), \"counts as a use\");",
           .IsHarmless = true});
  }

  /// The class repeats the prototype's own parameters, with their defaults.
  bool defineForExport() {
    const FunctionDecl &First = *Kernel.getFirstDecl();
    Place Where = U.placeOf(First.getLocation());
    if (!canExport(U, Kernel) || !standsWith(First) ||
        Where.File == U.placeOf(Kernel.getLocation()).File)
      return false;
    reuse::FileText Header(U, First.getLocation());
    FunctionTypeLoc Type = First.getFunctionTypeLoc();
    reuse::Extent Parameters = *Header.extentOf(Type.getParensRange());
    ArrayRef<RawToken> After = Header.gaps().tokensFrom(Parameters.End);
    std::optional<unsigned> Begin = Header.offsetOf(First.getBeginLoc());
    if (!Begin || After.empty() || !After.front().is(";") ||
        Header[Parameters].contains('#'))
      return false;
    defineOutsideClass();
    // A header of prototypes may be included twice.
    std::string Once = "HONE_DECLARED_" + Result.Entry;
    Result.Sites.push_back(
        {.Where = Where,
         .At = Header.gapAfter(*Begin, After.front().Offset),
         .Declaration = "#if defined(__CUDACC__) && !defined(" + Once +
                        ")\n#define " + Once + "\n" + classHead() +
                        "void operator()" + Header[Parameters].str() +
                        " const;\n};\n#endif"});
    return true;
  }

private:
  bool isInOwnFile(SourceLocation Loc) const {
    return U.sources().isWrittenInSameFile(Loc, Text.end());
  }

  /// Where the kernel's file includes \p Earlier, if it does.
  SourceLocation includeOf(const FunctionDecl &Earlier) const {
    SourceLocation Loc = Earlier.getLocation();
    while (Loc.isValid() && !isInOwnFile(Loc))
      Loc = U.sources().getIncludeLoc(U.sources().getFileID(Loc));
    return Loc;
  }

  bool standsWith(const FunctionDecl &Earlier) const {
    return isCompiledWith(U, Earlier.getLocation(), Text.end()) &&
           isCompiledWith(U, Text.end(), Earlier.getLocation());
  }

  std::string classHead() const {
    return "struct " + Result.Entry +
           " : hone_launch {\nusing hone_launch::hone_launch;\n";
  }

  std::string body() const {
    std::string Fast = Clone.Name + Text.templateArguments();
    std::string Original = originalName() + Text.templateArguments();
    auto Call = [&](const std::string &Name, ArrayRef<std::string> Extra) {
      return Name + "<<<hone_grid, hone_block, hone_shared, hone_stream>>>(" +
             Text.arguments() +
             (Extra.empty() ? "" : ", " + llvm::join(Extra, ", ")) + ");\n";
    };
    // Where the types are the same, they also pick the right overload.
    std::string Suits = Clone.ExtraArguments.empty()
                            ? "hone_suits(" + Fast + ", " + Original + ")"
                            : "hone_admits((const void *)" + Fast +
                                  ", (const void *)" + Original + ")";
    // Only the kernel's own defaults are sure to be today's.
    std::string AsLaunched = Original;
    if (leavesTemplateDefaults()) {
      AsLaunched = originalName() + Text.templateArguments(*Explicit);
      Suits += " && hone_is_one(static_cast<void (*)(" + Text.parameters() +
               ")>(" + Original + "), " + AsLaunched + ")";
    }
    return " {\nHONE_SAME_SIGNATURE(" + Original + ", (void (*)(" +
           Text.parameters() + "))0);\nif (" + choice(Suits, Clone.Test.Call) +
           ")\n" + Call(Fast, Clone.ExtraArguments) + "else\n" +
           Call(AsLaunched, {}) + "}\n";
  }

  std::string choice(const std::string &Suits, const std::string &Guard) const {
    return "HONE_CHOOSE(\"" + Kernel.getNameAsString() + "\", " + Suits +
           " && " + Guard + ")";
  }

  std::string apiMember() const {
    auto [Guard, Rest] = StringRef(Clone.Test.Call).split('(');
    std::vector<std::string> Arguments(Rest.starts_with("*this"), "launch_");
    for (unsigned Index : Clone.Test.Parameters)
      Arguments.push_back("hone_argument<" + std::to_string(Index) + ">(" +
                          Clone.Name + ", all_)");
    return "template <class F_>\nstatic cudaError_t cudaLaunchKernel(F_ "
           "*kernel_, dim3 grid_, dim3 block_, "
           "void **all_, size_t shared_ = 0, cudaStream_t stream_ = 0) {\n"
           "const hone_launch launch_(grid_, block_, shared_, stream_);\n"
           "const void *const clone_ = (const void *)" +
           Clone.Name +
           ", *const original_ = (const void *)kernel_;\n"
           "const bool fast_ = " +
           choice("launch_.hone_admits(clone_, original_)",
                  Guard.str() + "(" + llvm::join(Arguments, ", ") + ")") +
           ";\nreturn ::cudaLaunchKernel(fast_ ? clone_ : original_, grid_, "
           "block_, all_, shared_, stream_);\n}\n";
  }

  void defineOutsideClass() {
    Result.Blocks.back().Pieces.push_back({"void " + Result.Entry +
                                           "::operator()(" + Text.parameters() +
                                           ") const" + body()});
  }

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

  /// Whether \p Test holds for a template parameter from \p First on.
  bool anyTemplateParameter(unsigned First, auto Test) const {
    const TemplateParameterList *List = Kernel.getDescribedTemplateParams();
    return List &&
           llvm::any_of(llvm::drop_begin(*List, First), [&](auto *Each) {
             const auto *Type = dyn_cast<TemplateTypeParmDecl>(Each);
             return Type ? Test(*Type)
                         : Test(*cast<NonTypeTemplateParmDecl>(Each));
           });
  }

  /// The launcher copies the definition's header, which lacks a prototype's
  /// defaults.
  bool inheritsDefaultFrom(unsigned First) const {
    return anyTemplateParameter(First, [](const auto &Each) {
      return Each.defaultArgumentWasInherited();
    });
  }

  bool leavesTemplateDefaults() const {
    return Explicit && anyTemplateParameter(*Explicit, [](const auto &Each) {
             return Each.hasDefaultArgument();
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
          if (isBefore(U, Earlier.getLocation(), Change.Loc))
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
  const KernelClone &Clone;
  const FunctionText &Text;
  const FunctionDecl &Kernel;
  Plan &Result;
  const FunctionDecl *Prototype = nullptr;
  std::optional<unsigned> Explicit;
  bool HasEarlyLaunch = false, HasApiLaunch = false, IsAlwaysLaunched = false;
};

} // namespace

void addLauncher(Unit &U, const KernelClone &Clone, const KernelUses &Uses,
                 Plan &Result, std::vector<Decline> &Races) {
  const FunctionDecl &Kernel = Clone.Kernel.declaration();
  LauncherBuilder Builder(U, Clone, Result);
  LaunchSites Found =
      editLaunches(U, Uses, Kernel, Result.Entry, [&](const Launch &Call) {
        std::optional<Decline> Race = raceIn(U, Call, Clone.IgnoredIndices);
        return Race ? Races.emplace_back(*Race).Text : Builder.serve(Call);
      });
  Result.Sites = std::move(Found.Edited);
  for (const ApiLaunch &Each : Uses.ApiLaunches)
    Builder.serve(Each);
  Builder.define();
  if (Result.Sites.empty())
    Result.NoSites =
        !Races.empty()
            ? Races.front()
            : Found.Skipped.value_or(Decline{
                  Reason::NoLaunch, U.placeOf(Kernel.getLocation()),
                  "no launch names it, here or through a shared prototype"});
}

bool addExportedLauncher(Unit &U, const KernelClone &Clone,
                         const KernelUses &Uses, Plan &Result) {
  const FunctionDecl &Kernel = Clone.Kernel.declaration();
  if (!LauncherBuilder(U, Clone, Result).defineForExport())
    return false;
  Result.Options.push_back(ExportedOption.str());
  llvm::append_range(
      Result.Sites,
      editLaunches(U, Uses, Kernel, Result.Entry, [&](const Launch &Call) {
        std::optional<Decline> Race = raceIn(U, Call, Clone.IgnoredIndices);
        return Race ? Race->Text : objectionToPrototype(U, Kernel, Call);
      }).Edited);
  return true;
}

static void listSharedKernels(Unit &U, const DeclContext &Scope,
                              const KernelUses &Uses, Proposals &Found) {
  for (const Decl *Each : Scope.decls()) {
    const auto *Kernel = dyn_cast<FunctionDecl>(Each);
    if (isa<NamespaceDecl, LinkageSpecDecl>(Each) &&
        U.isUserCode(Each->getLocation()))
      listSharedKernels(U, *cast<DeclContext>(Each), Uses, Found);
    if (!Kernel || !Kernel->hasAttr<CUDAGlobalAttr>() ||
        !Kernel->isExternallyVisible() || !Kernel->isFirstDecl())
      continue;
    if (const FunctionDecl *Defined = Kernel->getDefinition()) {
      Found.Kernels[signatureOf(*Kernel)] = U.placeOf(Defined->getLocation());
      continue;
    }
    // Even without a launch, this unit would compile the launcher's
    // declaration.
    Import &Added = Found.Imports.emplace_back(
        signatureOf(*Kernel), U.placeOf(Kernel->getLocation()));
    std::set<std::string> Chosen;
    if (clashWithHelpers(U, {}))
      continue;
    Added.Entry = freshName(U, Kernel->getName() + LauncherSuffix, Chosen);
    if (canExport(U, *Kernel) && !Uses.Settings.contains(Kernel))
      Added.Sites =
          editLaunches(U, Uses, *Kernel, Added.Entry, [&](const Launch &Call) {
            return objectionToPrototype(U, *Kernel, Call);
          }).Edited;
  }
}

void listSharedKernels(Unit &U, const KernelUses &Uses, Proposals &Found) {
  listSharedKernels(U, *U.ast().getTranslationUnitDecl(), Uses, Found);
}

} // namespace hone
