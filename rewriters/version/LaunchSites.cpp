#include "version/LaunchSites.h"

#include "hone/analyses/Directives.h"
#include "hone/rewriters/Marks.h"
#include "hone/rewriters/Rivals.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace hone {
namespace {

Place spellingOf(const Unit &U, SourceLocation Loc) {
  return U.placeOf(U.sources().getSpellingLoc(Loc));
}

bool isSpelled(const Unit &U, SourceLocation Loc, StringRef Token) {
  Loc = U.sources().getSpellingLoc(Loc);
  return U.isUserCode(Loc) &&
         StringRef(U.sources().getCharacterData(Loc)).starts_with(Token);
}

/// Whether \p Macro makes a string, or passes its variable arguments on. The
/// edit changes their number, since `<<<a, b>>>` is two and `(a, b)` one.
bool inspectsArguments(const MacroInfo &Macro) {
  int Depth = 0;
  return llvm::any_of(Macro.tokens(), [&](const Token &Each) {
    Depth += Each.is(tok::l_paren) - Each.is(tok::r_paren);
    return Each.is(tok::hash) ||
           (Depth > 0 && Macro.isVariadic() && Each.is(tok::identifier) &&
            Each.getIdentifierInfo() == Macro.params().back());
  });
}

/// Whether some macro at work around \p Loc could notice the edit.
bool mayBeInspected(const Unit &U, SourceLocation Loc) {
  const SourceManager &Sources = U.sources();
  return Loc.isMacroID() &&
         llvm::any_of(U.macroUses(), [&](const MacroUse &Use) {
           return Sources.getExpansionRange(Loc).getAsRange().fullyContains(
                      Sources.getExpansionLoc(Use.NameLoc)) &&
                  inspectsArguments(*Use.Definition);
         });
}

/// Whether the tokens at \p Parts are written in one run of text: a file, one
/// macro's body, or one argument.
bool areWrittenTogether(const Unit &U, SmallVector<SourceLocation, 5> Parts) {
  const SourceManager &Sources = U.sources();
  auto Agree = [&](auto Property) {
    return llvm::all_equal(llvm::map_range(Parts, Property));
  };
  auto IsArgument = [&](SourceLocation Loc) {
    return Sources.isMacroArgExpansion(Loc);
  };
  while (llvm::any_of(Parts, IsArgument)) {
    if (!Agree(IsArgument) || mayBeInspected(U, Parts.front()) ||
        !Agree([&](SourceLocation Loc) {
          return Sources.getImmediateExpansionRange(Loc).getBegin();
        }))
      return false;
    for (SourceLocation &Each : Parts)
      Each = Sources.getImmediateSpellingLoc(Each);
  }
  return Agree([&](SourceLocation Loc) { return Sources.getFileID(Loc); });
}

bool isInDeviceCode(const FunctionDecl &Caller) {
  return Caller.hasAttr<CUDAGlobalAttr>() ||
         (Caller.hasAttr<CUDADeviceAttr>() &&
          !Caller.getAttr<CUDADeviceAttr>()->isImplicit());
}

std::vector<RawToken> userTokensIn(const Unit &U, SourceRange Span) {
  if (!U.isUserCode(Span.getBegin()))
    return {};
  return tokenise(Lexer::getSourceText(CharSourceRange::getCharRange(Span),
                                       U.sources(), U.ast().getLangOpts()),
                  Comments::Drop);
}

/// Whether inactive code uses the macro whose body has \p Loc, even indirectly.
bool isUsedUnseen(const Unit &U, SourceLocation Loc) {
  const SourceManager &Sources = U.sources();
  const Preprocessor &Macros = U.preprocessor();
  while (Sources.isMacroArgExpansion(Loc))
    Loc = Sources.getImmediateSpellingLoc(Loc);
  if (Loc.isFileID())
    return false;
  llvm::SetVector<StringRef> Names;
  Names.insert(
      Lexer::getImmediateMacroName(Loc, Sources, Macros.getLangOpts()));
  for (size_t I = 0; I < Names.size(); ++I)
    for (const IdentifierInfo *Name : llvm::make_first_range(Macros.macros()))
      if (const MacroInfo *Info = Macros.getMacroInfo(Name);
          Info && llvm::any_of(Info->tokens(), [&](const Token &Each) {
            return Each.is(tok::identifier) &&
                   Each.getIdentifierInfo()->getName() == Names[I];
          }))
        Names.insert(Name->getName());
  return llvm::any_of(U.skippedRanges(), [&](SourceRange Skipped) {
    std::vector<RawToken> Tokens = userTokensIn(U, Skipped);
    return llvm::any_of(llvm::enumerate(Tokens), [&](auto Each) {
      return Names.contains(Each.value().Text) &&
             !(Each.index() && Tokens[Each.index() - 1].is("define"));
    });
  });
}

/// Kernels overload across namespaces, but their launchers are classes.
bool hasNamesakeElsewhere(const Unit &U, const FunctionDecl &Kernel) {
  return llvm::any_of(U.functions(), [&](const FunctionDecl *Each) {
    return Each->getDeclName() == Kernel.getDeclName() &&
           Each->hasAttr<CUDAGlobalAttr>() &&
           !Each->getEnclosingNamespaceContext()->Equals(
               Kernel.getEnclosingNamespaceContext());
  });
}

/// Whether another build could have an overload or a specialisation that this
/// parse did not see, and \p Call too.
bool hasInactiveRival(Unit &U, const Launch &Call, const FunctionDecl &Kernel) {
  std::vector<BranchRef> Given = U.directives().around(
      U.sources().getExpansionLoc(Call.Calls.front()->getRParenLoc()));
  auto ExcludesCall = [&](BranchRef Branch) {
    return llvm::any_of(Given, [&](BranchRef Other) {
      return Branch.Group == Other.Group && Branch.Number != Other.Number;
    });
  };
  return llvm::any_of(U.skippedRanges(), [&](SourceRange Skipped) {
    return llvm::any_of(
        declarationsIn(userTokensIn(U, Skipped), Kernel.getName()),
        [&](unsigned Offset) {
          return llvm::none_of(U.directives().around(
                                   Skipped.getBegin().getLocWithOffset(Offset)),
                               ExcludesCall);
        });
  });
}

/// A template finds, by its arguments' types, overloads declared after it too.
bool hasLaterOverload(const Launch &Call, const FunctionDecl &Kernel) {
  return Call.Caller->isTemplateInstantiation() &&
         !Kernel.getDeclContext()
              ->getRedeclContext()
              ->lookup(Kernel.getDeclName())
              .isSingleResult();
}

std::string flawOf(Unit &U, const Launch &Call, const FunctionDecl &Kernel) {
  const DeclRefExpr *Name = nameIn(Call);
  const CallExpr &Configuration = *Call.Calls.front()->getConfig();
  SourceLocation Open = Configuration.getBeginLoc(),
                 Close = Configuration.getRParenLoc();
  if (!Name || !isSpelled(U, Open, "<<<") || !isSpelled(U, Close, ">>>") ||
      !isSpelled(U, Name->getLocation(), Kernel.getName()) ||
      !areWrittenTogether(U, {Name->getBeginLoc(), Name->getLocation(), Open,
                              Close, Call.Calls.front()->getRParenLoc()}))
    return "this launch is put together, quoted or counted by a macro, or "
           "names the "
           "kernel by an expression";
  if (isInDeviceCode(*Call.Caller))
    return "this launch is in device code";
  if (Call.Kernels.size() > 1 || Call.MayChooseOtherwise ||
      hasLaterOverload(Call, Kernel))
    return "with other types this launch could select another overload";
  if (hasInactiveRival(U, Call, Kernel))
    return "inactive code declares another kernel of this name";
  if (isUsedUnseen(U, Open))
    return "inactive code uses this macro too, perhaps for another kernel";
  if (isa<UsingShadowDecl>(Name->getFoundDecl()) ||
      Call.Calls.front()->usesADL() ||
      (Name->hadMultipleCandidates() && hasNamesakeElsewhere(U, Kernel)))
    return "this launch finds the kernel by a lookup that would miss the "
           "launcher";
  if (Call.dependsOnOrder())
    return "this launch changes a variable that it uses twice, in an order "
           "that a call would not guarantee";
  return "";
}

Site siteOf(const Unit &U, const Launch &Call, StringRef Kernel,
            StringRef Entry) {
  const CallExpr &Configuration = *Call.Calls.front()->getConfig();
  Place Start = placeOf(U, Call);
  return {Start,
          {{Start.Offset, 0, LaunchMarker.str()},
           {unsigned(spellingOf(U, nameIn(Call)->getLocation()).Offset +
                     Kernel.size()),
            0, Entry.drop_front(Kernel.size()).str()},
           {spellingOf(U, Configuration.getBeginLoc()).Offset, 3, "("},
           {spellingOf(U, Configuration.getRParenLoc()).Offset, 3, ")"}}};
}

} // namespace

Place placeOf(const Unit &U, const Launch &Call) {
  return spellingOf(U, Call.Calls.front()->getBeginLoc());
}

const DeclRefExpr *nameIn(const Launch &Call) {
  return dyn_cast<DeclRefExpr>(
      Call.Calls.front()->getCallee()->IgnoreImpCasts());
}

bool namesKernelOfHeader(const Unit &U, const CUDAKernelCallExpr &Call) {
  auto IsInHeader = [&](const Decl *Named) {
    const FunctionDecl *Kernel = Named ? Named->getAsFunction() : nullptr;
    return Kernel && definitionOf(*Kernel)->isThisDeclarationADefinition() &&
           !U.sources().isInMainFile(definitionOf(*Kernel)->getLocation());
  };
  if (const auto *Set =
          dyn_cast<OverloadExpr>(Call.getCallee()->IgnoreParenImpCasts()))
    return Set->getNumDecls() > 0 && llvm::all_of(Set->decls(), IsInHeader);
  return IsInHeader(Call.getCalleeDecl());
}

bool isBefore(const Unit &U, SourceLocation A, SourceLocation B) {
  const SourceManager &Sources = U.sources();
  return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(A),
                                           Sources.getExpansionLoc(B));
}

bool isCompiledWith(Unit &U, SourceLocation Needed, SourceLocation User) {
  std::vector<BranchRef> Given = U.directives().around(User);
  return llvm::all_of(U.directives().around(Needed), [&](BranchRef Branch) {
    return Branch.Group->Names == std::vector<std::string>{"__CUDACC__"} ||
           llvm::any_of(Given, [&](BranchRef Other) {
             return Branch.Group->testFor(Branch.Number) ==
                    Other.Group->testFor(Other.Number);
           });
  });
}

LaunchSites
editLaunches(Unit &U, const KernelUses &Uses, const FunctionDecl &Kernel,
             StringRef Entry,
             llvm::function_ref<std::string(const Launch &)> Objection) {
  // The text of a macro can change only if that suits all its uses.
  LaunchSites Result;
  std::set<Place> Kept;
  for (const Launch &Call : llvm::make_second_range(Uses.Launches)) {
    if (!Call.Kernels.contains(definitionOf(Kernel))) {
      if (Call.Calls.front()->getBeginLoc().isMacroID())
        Kept.insert(placeOf(U, Call));
      continue;
    }
    std::string Why = flawOf(U, Call, Kernel);
    Why = Why.empty() ? Objection(Call) : Why;
    if (Why.empty()) {
      if (Site New = siteOf(U, Call, Kernel.getName(), Entry);
          !llvm::is_contained(Result.Edited, New))
        Result.Edited.push_back(std::move(New));
      continue;
    }
    Kept.insert(placeOf(U, Call));
    if (!Result.Skipped)
      Result.Skipped = {Reason::NoLaunch,
                        U.placeOf(Call.Calls.front()->getBeginLoc()), Why};
  }
  for (const Site &Each : Result.Edited)
    if (Kept.contains(Each.Where) && !Result.Skipped)
      Result.Skipped = {Reason::NoLaunch, Each.Where,
                        "this macro launches other kernels too"};
  llvm::erase_if(Result.Edited,
                 [&](const Site &Each) { return Kept.contains(Each.Where); });
  return Result;
}

std::optional<Site> editApiLaunch(const Unit &U, const ApiLaunch &Call,
                                  StringRef Entry) {
  const auto *Api =
      dyn_cast<DeclRefExpr>(Call.Call->getCallee()->IgnoreImpCasts());
  const DeclRefExpr &Name = *Call.Kernel;
  if (!Api || Api->hasQualifier() || Api->hasExplicitTemplateArgs() ||
      !isSpelled(U, Api->getLocation(), LaunchApi) ||
      isInDeviceCode(*Call.Caller) || Call.Caller->isTemplateInstantiation() ||
      Name.hadMultipleCandidates() ||
      isa<UsingShadowDecl>(Name.getFoundDecl()) ||
      U.sources().getFileLoc(Name.getLocation()) !=
          U.sources().getSpellingLoc(Name.getLocation()) ||
      !areWrittenTogether(
          U, {Api->getLocation(), Name.getBeginLoc(), Name.getLocation()}))
    return std::nullopt;
  Place Start = spellingOf(U, Api->getLocation());
  StringRef Scope(U.sources().getCharacterData(
                      U.sources().getSpellingLoc(Name.getBeginLoc())),
                  spellingOf(U, Name.getLocation()).Offset -
                      spellingOf(U, Name.getBeginLoc()).Offset);
  if (Scope.contains('<'))
    return std::nullopt;
  return Site{Start,
              {{Start.Offset, 0, (LaunchMarker + Scope + Entry + "::").str()}}};
}

} // namespace hone
