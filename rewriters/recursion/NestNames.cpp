#include "recursion/NestNames.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

void forEachStatement(ArrayRef<Node> Nodes,
                      llvm::function_ref<void(const Statement &)> Visit) {
  for (const Node &Each : Nodes) {
    if (Each.Kind == Node::Run)
      Visit(Each.Code);
    forEachStatement(Each.Body, Visit);
    forEachStatement(Each.Else, Visit);
  }
}

void forEachCopied(const Step &Part,
                   llvm::function_ref<void(const Stmt &)> Visit) {
  std::function<void(const Stmt &)> Descend = [&](const Stmt &S) {
    if (&S == Part.Hole)
      return;
    Visit(S);
    for (const Stmt *Child : childrenOf(S))
      Descend(*Child);
  };
  Descend(*Part.Code);
}

/// Whether \p S computes the same with \p Variable as a `long`: it is used only
/// in sums and products that end in a subscript and that never wrap.
static bool mayWiden(const Stmt &S, const VarDecl &Variable, bool IsIndex) {
  const ASTContext &AST = Variable.getASTContext();
  if (isa<DeclRefExpr>(S))
    return IsIndex || variableNamedBy(&S) != &Variable;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
    return mayWiden(*Element->getBase(), Variable, false) &&
           mayWiden(*Element->getIdx(), Variable, true);
  const auto *Operator = dyn_cast<BinaryOperator>(&S);
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
  IsIndex &= isa<ParenExpr>(S) ||
             (Operator &&
              (Operator->isAdditiveOp() || Operator->getOpcode() == BO_Mul)) ||
             (Cast && llvm::is_contained({CK_LValueToRValue, CK_IntegralCast},
                                         Cast->getCastKind()));
  if (IsIndex) {
    QualType Type = cast<Expr>(S).getType();
    IsIndex =
        Type->isIntegerType() &&
        (AST.getTypeSize(Type) == 64 ||
         (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
         (Type->isSignedIntegerType() && AST.getTypeSize(Type) == 32 &&
          !AST.getLangOpts().isSignedOverflowDefined() &&
          (!Cast || AST.getTypeSize(Cast->getSubExpr()->getType()) < 32)));
  }
  return llvm::all_of(childrenOf(S), [&](const Stmt *Child) {
    return mayWiden(*Child, Variable, IsIndex);
  });
}

NestNames::NestNames(Source &Written) : Written(Written), Code(Written.Code) {
  for (const VarDecl *Each : Code.Carried)
    shadow(Each->getNameAsString());
  for (const State &Each : Code.States)
    shadow(Each.Variable->getNameAsString());
  survey(Written.Found.Nest);
  nameCounters(Written.Found.Nest, {});

  for (const ParmVarDecl *Each : Code.Calls.entry().parameters())
    Shadowed.insert(Each->getNameAsString());
  for (const auto &[Constant, IsPinned] : Code.UsedConstants)
    Foreign.emplace(Constant->Name, Constant->FirstUse->getBeginLoc());
  for (const Array &Each : Code.Arrays)
    if (Each.Root->isFileVarDecl() &&
        !llvm::is_contained(
            llvm::map_range(Code.States, std::mem_fn(&State::Variable)),
            Each.Root) &&
        Each.IsNameable && !Each.Parent)
      Foreign.emplace(Each.Spelling, Each.Root->getLocation());
  for (const auto &[Name, Where] : Foreign)
    if (Shadowed.contains(Name))
      Written.refuse(Reason::UnsupportedRecursion, Where,
                     "in the loops another variable would hide '" + Name + "'");
}

void NestNames::shadow(const std::string &Name) {
  Shadowed.insert(Name);
  if (!Renamed.contains(Name))
    for (const ParmVarDecl *Each : Code.Calls.entry().parameters())
      if (Each->getName() == Name)
        Renamed[Name] = Written.freshLocal(Name + "_first");
}

llvm::SetVector<const VarDecl *>
NestNames::scratchOf(const Statement &Work) const {
  llvm::SetVector<const VarDecl *> Named;
  llvm::DenseSet<const Decl *> Declared;
  for (const Step &Each : Work.Steps) {
    if (Each.Kind == Step::Declare)
      Declared.insert(Each.Variable);
    forEachCopied(Each, [&](const Stmt &S) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
        Declared.insert_range(Declarations->decls());
      const VarDecl *Variable =
          isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
      if (Variable && Variable->hasLocalStorage() &&
          !Each.Known.contains(Variable) && !Code.Carried.contains(Variable))
        Named.insert(Variable);
    });
  }
  Named.remove_if([&](const VarDecl *Each) { return Declared.contains(Each); });
  return Named;
}

bool NestNames::isUnchanged(const VarDecl &Variable, const Value &Bound) const {
  const VarDecl *From = Bound.Variable;
  if (Bound.Memory && !Bound.Memory->Parent && Bound.Amount == 0)
    From = Bound.Memory->Root;
  if (std::optional<AtomId> Id = Bound.Amount.asAtom();
      Id && Bound.Kind == Value::Number)
    From = Code.Known[*Id].Variable;
  return llvm::isa_and_present<ParmVarDecl>(From) &&
         From->getName() == Variable.getName() &&
         Written.U.ast().hasSameUnqualifiedType(From->getType(),
                                                Variable.getType());
}

void NestNames::survey(const Statement &Work) {
  // All of a statement's variables are declared in one block.
  std::map<StringRef, const VarDecl *> Block;
  auto Declare = [&](const VarDecl &Variable, bool Shadows) {
    if (Block.try_emplace(Variable.getName(), &Variable).first->second !=
            &Variable &&
        !(Code.Carried.contains(&Variable) &&
          Code.Carried.contains(Block[Variable.getName()])))
      Written.refuse(Reason::UnsupportedRecursion, Variable.getLocation(),
                     "two variables named '" + Variable.getName() +
                         "' would meet in the loops");
    if (Shadows)
      shadow(Variable.getNameAsString());
  };
  for (const VarDecl *Each : scratchOf(Work)) {
    Declare(*Each, true);
    if (Each->getType()->isArrayType())
      Written.refuse(Reason::UnsupportedRecursion, Each->getLocation(),
                     "declare '" + Each->getName() + "' where it is used");
  }
  for (const Step &Each : Work.Steps) {
    for (auto &[Variable, Bound] : Each.Known)
      Declare(*Variable, !isUnchanged(*Variable, Bound));
    if (Each.Variable)
      Declare(*Each.Variable, true);
    for (const FunctionDecl *Function : llvm::concat<const FunctionDecl *const>(
             Code.Calls.Functions, Code.Calls.Helpers))
      if (Function->getBody()->getSourceRange().fullyContains(
              Written.U.sources().getExpansionLoc(Each.Code->getBeginLoc())))
        Owners.insert(Function);
    forEachCopied(Each, [&](const Stmt &S) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      if (!Name)
        return;
      const VarDecl *Variable = variableNamedBy(&S);
      bool IsState = llvm::is_contained(
          llvm::map_range(Code.States, std::mem_fn(&State::Variable)),
          Variable);
      if (IsState && Name->hasQualifier())
        Written.refuse(Reason::UnsupportedRecursion, S.getBeginLoc(),
                       "the loops cannot give this name another value");
      if (IsState || Code.Carried.contains(Variable))
        Declare(*Variable, false);
      else if (!Name->hasQualifier() &&
               !(Variable && Variable->isLocalVarDeclOrParm()))
        Foreign.emplace(Name->getDecl()->getNameAsString(), S.getBeginLoc());
    });
  }
}

void NestNames::survey(ArrayRef<Node> Nodes) {
  forEachStatement(Nodes, [&](const Statement &Work) { survey(Work); });
}

/// Whether, in \p Loop, \p Name always stands for its counter.
bool NestNames::canCountAs(const Node &Loop, StringRef Name) const {
  bool Can = !Foreign.contains(Name.str());
  for (const VarDecl *Each : Code.Carried)
    Can &= Each->getName() != Name;
  for (const State &Each : Code.States)
    Can &= Each.Coordinate || Each.Variable->getName() != Name;
  forEachStatement(Loop.Body, [&](const Statement &Work) {
    for (const VarDecl *Each : scratchOf(Work))
      Can &= Each->getName() != Name;
    for (const Step &Each : Work.Steps) {
      Can &= !Each.Variable || Each.Variable->getName() != Name;
      for (auto &[Variable, Bound] : Each.Known)
        Can &= Variable->getName() != Name ||
               (Bound.Kind == Value::Number &&
                Bound.Amount == atom(Loop.Counter) &&
                (Written.U.ast().hasSameUnqualifiedType(
                     Variable->getType(), Written.U.ast().LongTy) ||
                 mayWiden(*Each.Code, *Variable, false)));
    }
  });
  return Can;
}

void NestNames::nameCounters(ArrayRef<Node> Nodes,
                             const std::set<std::string> &Outer) {
  for (const Node &Each : Nodes) {
    std::set<std::string> Inside = Outer;
    if (Each.Kind == Node::Loop) {
      std::string Like;
      forEachStatement(Each.Body, [&](const Statement &Work) {
        for (const Step &Part : Work.Steps)
          for (auto &[Variable, Bound] : Part.Known)
            if (Like.empty() && Bound.Kind == Value::Number &&
                Bound.Amount == atom(Each.Counter))
              Like = Variable->getName();
      });
      std::string Name = Like;
      if (Like.empty() || Outer.contains(Like) || !canCountAs(Each, Like)) {
        std::string Stem = Like.empty() ? "step" : Like + "_at";
        // Loops that follow each other share their names.
        for (std::string Key = Stem; Name == Like || Outer.contains(Name);
             Key += "'") {
          if (!Stand.contains(Key))
            Stand[Key] = Written.freshLocal(Stem);
          Name = Stand[Key];
        }
      }
      shadow(Name);
      Inside.insert(Atoms[Each.Counter] = Name);
    }
    nameCounters(Each.Body, Inside);
    nameCounters(Each.Else, Inside);
  }
}

bool NestNames::isAtHand(const VarDecl &Variable, const Value &Bound) {
  std::string Name = Variable.getNameAsString();
  if (isUnchanged(Variable, Bound) && !Renamed.contains(Name)) {
    Used.insert(Name);
    return true;
  }
  std::optional<AtomId> Id = Bound.Amount.asAtom();
  return Bound.Kind == Value::Number && Id &&
         Code.Known[*Id].Kind == Symbol::Counter && Atoms[*Id] == Name;
}

std::string NestNames::renamed(StringRef Text) const {
  std::vector<Edit> Edits;
  std::vector<RawToken> Tokens = tokenise(Text, Comments::Drop);
  for (auto [I, Each] : llvm::enumerate(Tokens))
    if (auto New = Renamed.find(Each.Text.str());
        New != Renamed.end() &&
        (I == 0 ||
         !llvm::is_contained({".", "->", "::", "struct"}, Tokens[I - 1].Text)))
      Edits.push_back({Each.Offset, unsigned(Each.Text.size()), New->second});
  return applyEdits(Text, Edits);
}

std::string NestNames::use(StringRef Text) {
  Used.merge(wordsOf(Written.U, Text, /*Expanded=*/false));
  return renamed(Text);
}

std::string NestNames::nameOf(AtomId Id) {
  const Symbol &Model = Code.Known[Id];
  if (Atoms.contains(Id))
    return Atoms[Id];
  for (const State &Each : Code.States) {
    if (Each.Unwound != Id && Each.Variable != Model.Variable)
      continue;
    std::string Name = Each.Variable->getNameAsString();
    return Atoms[Id] = Written.freshLocal(
               Name + (Each.Unwound == Id ? "_now" : "_first"));
  }
  if (!Code.Loaded.contains(Id))
    return use(Model.Name);
  // Otherwise the compiler would load it again after each store.
  std::string Stem;
  for (const RawToken &Word : tokenise(Model.Name, Comments::Drop))
    Stem += Word.Kind != RawToken::Word
                ? ""
                : (Stem.empty() ? "" : "_") + Word.Text.str();
  Atoms[Id] = Written.freshLocal(Stem);
  Prologue += "const long " + Atoms[Id] + " = (long)" + use(Model.Name) + ";\n";
  return Atoms[Id];
}

} // namespace hone::recursion
