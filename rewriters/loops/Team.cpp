#include "loops/Team.h"

#include "hone/analyses/schedule/Description.h"
#include "hone/rewriters/Rewriters.h"
#include "text/FileText.h"
#include "text/Naming.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

std::string indented(StringRef Text, StringRef By) {
  std::string Result;
  for (char Each : Text) {
    if (Each != '\n' && StringRef(Result).ends_with("\n"))
      Result += By;
    Result += Each;
  }
  return Result;
}

bool mayHaveDirectives(Unit &U, const Stmt &Code) {
  reuse::FileText Text(U, Code.getBeginLoc());
  std::optional<reuse::Extent> All = Text.extentOf(
      U.sources().getExpansionRange(Code.getSourceRange()).getAsRange());
  std::set<std::string> Words =
      All ? wordsOf(U, Text[*All], /*Expanded=*/true) : std::set<std::string>();
  return Words.contains("omp") || Words.contains("_Pragma");
}

bool mayExhaustStack(Unit &U, const Stmt &Code, const FunctionDecl *Own) {
  int64_t Bytes = 0;
  return contains(Code, [&](const Stmt &S) {
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      return Call->getBuiltinCallee() == Builtin::BIalloca ||
             Call->getBuiltinCallee() == Builtin::BI__builtin_alloca ||
             (Own && Call->getDirectCallee() &&
              declaresSameEntity(Call->getDirectCallee(), Own));
    const auto *Declarations = dyn_cast<DeclStmt>(&S);
    return Declarations && llvm::any_of(Declarations->decls(), [&](Decl *D) {
             const auto *Variable = dyn_cast<VarDecl>(D);
             if (!Variable || !Variable->hasLocalStorage() ||
                 Variable->getType()->isDependentType())
               return false;
             QualType Type = Variable->getType();
             int64_t Cells = 1;
             while (const auto *Array = U.ast().getAsVariableArrayType(Type)) {
               Expr::EvalResult Length;
               if (!Array->getSizeExpr()->EvaluateAsInt(Length, U.ast()))
                 return true;
               Cells *= Length.Val.getInt().getExtValue();
               Type = Array->getElementType();
             }
             Bytes += Cells * U.ast().getTypeSizeInChars(Type).getQuantity();
             return Bytes > MaxPrivateBytes;
           });
  });
}

std::optional<Decline> findThreadHazard(const reuse::Body &Code,
                                        const reuse::Node &Loop,
                                        const llvm::StringSet<> &PerThread) {
  Unit &U = Code.Model.Code.Code.U;
  Place Where =
      U.placeOf(U.sources().getExpansionLoc(Loop.Whole->getBeginLoc()));
  for (StringRef Word : {"omp", "parallel", "schedule", "monotonic", "dynamic",
                         "nowait", "collapse", "private", "firstprivate",
                         "lastprivate", "reduction", "linear"})
    if (isMacro(U, Word))
      return Decline{
          Reason::NameCollision, Where,
          ("the program's macro '" + Word + "' would change a directive")
              .str()};
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(nullptr);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const FunctionDecl *Callee = Reached[I];
    const Stmt &Body = Callee ? *Callee->getBody() : *Loop.Whole;
    std::string Why =
        mayHaveDirectives(U, Body)
            ? "has directives, which could bind to the new threads"
        : mayExhaustStack(U, Body, Callee)
            ? "may need more stack than a thread has"
            : "";
    forEachIn(Body, [&](const Stmt &S) {
      const auto *Named = isa<DeclRefExpr>(S) ? cast<DeclRefExpr>(S).getDecl()
                          : isa<MemberExpr>(S)
                              ? cast<MemberExpr>(S).getMemberDecl()
                          : isa<CXXConstructExpr>(S)
                              ? cast<CXXConstructExpr>(S).getConstructor()
                              : nullptr;
      const FunctionDecl *Definition = nullptr;
      if (isa_and_present<FunctionDecl>(Named) &&
          cast<FunctionDecl>(Named)->hasBody(Definition) &&
          Definition->getBody())
        Reached.insert(Definition);
      if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
          Variable && Variable->hasGlobalStorage() &&
          (Variable->getTLSKind() ||
           PerThread.contains(Variable->getNameAsString())))
        Why = "uses '" + Named->getNameAsString() +
              "', of which each thread has its own";
    });
    if (!Why.empty())
      return Decline{
          Reason::UnsupportedRegion, Where,
          (Callee ? "'" + Callee->getNameAsString() + "' " : "this loop ") +
              Why};
  }
  return std::nullopt;
}

void noteThreads(Unit &U, Plan &Into) {
  Into.Options.push_back(ParallelOption.str());
  if (llvm::none_of(U.command().Arguments, [](StringRef Each) {
        return Each.starts_with("-D_OPENMP");
      }))
    Into.Notes.emplace_back(
        "it gets threads only if you compile and link with '-fopenmp'");
}

Team::Team(const reuse::Body &Code, const reuse::Node &Loop,
           std::set<std::string> &InScope)
    : All(freshName(Code.Model.Code.Code.U, "team", InScope)),
      Member(freshName(Code.Model.Code.Code.U, "member", InScope)) {
  // Clang would take their addresses, and then know less of them in the
  // original too.
  std::vector<std::string> Names;
  for (const VarDecl *Each : schedule::variablesIn(*Loop.Whole))
    if (Each->hasLocalStorage() && Each->getType()->isArithmeticType() &&
        !Each->getType().hasQualifiers() &&
        Each->getDeclContext() == &Code.Uses.function() &&
        !Code.Uses.isExposed(*Each) && !Code.Uses.hasNamesake(*Each) &&
        !Code.Uses.isDeclaredIn(*Each, *Loop.Whole) &&
        !Code.Uses.changesIn(*Each, *Loop.Whole) &&
        !Code.Uses.mayBeUnset(*Each, *Loop.Whole))
      Names.push_back(Each->getNameAsString());
  if (!Names.empty())
    ByValue = " firstprivate(" + llvm::join(Names, ", ") + ")";
}

std::string Team::turn(StringRef Time) const {
  return ("HONE_TURN(" + Member + ", " + Time + ");").str();
}

std::vector<std::string> Team::around(StringRef Loop, StringRef Clauses,
                                      StringRef Test, StringRef Level) const {
  std::string Inside =
      ("\nhone_member " + Member + " = hone_join();\nHONE_OMP(for " + Clauses +
       " nowait)\n" + Loop + "\nhone_leave(&" + All + ", &" + Member + ");")
          .str();
  return {"hone_team " + All + " = hone_gather();",
          "HONE_OMP(parallel" + ByValue +
              (Test.empty() ? "" : " if (" + Test.str() + ")") + ") {" +
              indented(Inside, Level) + "\n}",
          "hone_dismiss(&" + All + ");"};
}

} // namespace hone
