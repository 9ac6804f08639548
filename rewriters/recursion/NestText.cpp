// The function that holds the loops.

#include "recursion/NestNames.h"

#include "hone/analyses/Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {
namespace {

unsigned depthOf(ArrayRef<Node> Nodes) {
  unsigned Most = 0;
  for (const Node &Each : Nodes)
    Most = std::max({Most, depthOf(Each.Else),
                     depthOf(Each.Body) + (Each.Kind == Node::Loop)});
  return Most;
}

class NestWriter {
public:
  explicit NestWriter(Source &Written)
      : Written(Written), U(Written.U), Code(Written.Code), Names(Written),
        Print(Code.Known, [this](AtomId Id) { return Names.nameOf(Id); }) {
    if (!Code.Calls.entry().getReturnType()->isVoidType())
      Result = Written.freshLocal("result");
  }

  Replacement write(StringRef Name) {
    for (const FunctionDecl *Each : Names.Owners)
      Written.checkMovable(*Each);
    std::string Body = nodes(Written.Found.Nest), Before = carried(), After;
    Signature States = passStates(Before, After);
    if (!Result.empty()) {
      Before += Written.resultDeclarator(Result) + " = " +
                zeroOf(Written.resultType()) + ";\n";
      After += "return " + Result + ";\n";
    }
    Signature Takes = Written.signatureFor(Names.Used, [&](unsigned I) {
      return Names.renamed(mayRestrict(I) ? *Written.Entry.qualified(I)
                                          : Written.Entry.parameter(I));
    });
    llvm::append_range(Takes.Parameters, States.Parameters);
    llvm::append_range(Takes.Arguments, States.Arguments);
    return {.Definitions = {{Written.Entry.templateHeader() +
                             withAttribute(Written.specifiers(), "HONE_APART") +
                             Name.str() + Takes.declaration() +
                             " {\nHONE_KEEP;\n" + Names.renamed(Takes.Unused) +
                             Names.Prologue + Before + Body + After + "}"}},
            .Call =
                Name.str() + Written.Entry.templateArguments() + Takes.call(),
            .Absorbed = absorbedBy(Written, Names.Owners)};
  }

private:
  std::string zeroOf(QualType Type) {
    return Type->isEnumeralType() || Type->isDependentType()
               ? "(" + Written.declarator(Type.getUnqualifiedType(), "") + ")0"
               : "0";
  }

  /// The guard keeps what is written apart from all that is accessed.
  bool mayRestrict(unsigned Index) const {
    const ParmVarDecl *Parameter = Code.Calls.entry().getParamDecl(Index);
    return Written.Found.IsSeparated && Parameter->getType()->isPointerType() &&
           Written.Entry.canQualify(Index) &&
           llvm::any_of(Code.Everything.Accesses, [&](const Access &Each) {
             return Each.Memory->Root == Parameter && !Each.Memory->Parent;
           });
  }

  std::string carried() {
    std::map<std::string, const VarDecl *> ByName;
    std::string Text;
    for (const VarDecl *Each : Code.Carried) {
      std::string Name = Each->getNameAsString();
      if (auto [Known, IsNew] = ByName.emplace(Name, Each); !IsNew) {
        if (!U.ast().hasSameUnqualifiedType(Known->second->getType(),
                                            Each->getType()))
          Written.refuse(Reason::UnsupportedRecursion, Each->getLocation(),
                         "two variables named '" + Name +
                             "' would meet in the loops");
        continue;
      }
      bool IsEntrys = Each->getDeclContext() == &Code.Calls.entry();
      std::string First = IsEntrys ? Names.use(Name) : zeroOf(Each->getType());
      Text +=
          (IsEntrys ? declarator(*Each, Name, First, false)
                    : Written.declarator(
                          Written.typeOf(*Each).getUnqualifiedType(), Name)) +
          " = " + First + ";\n";
      if (!Read.contains(Name))
        Text += "(void)" + Name + ";\n";
    }
    return Text;
  }

  /// The nest works on copies, which it stores once.
  Signature passStates(std::string &Before, std::string &After) {
    Signature Passed;
    for (const State &Each : Code.States) {
      const VarDecl &Variable = *Each.Variable;
      std::string Name = Variable.getNameAsString(),
                  Pointer = Written.freshLocal(Name + "_state");
      QualType Type = Written.typeOf(Variable);
      Passed.add(Written.declarator(U.ast().getPointerType(Type), Pointer),
                 "&" +
                     (Variable.isStaticLocal() ? Name : globalName(Variable)));
      std::string Last = Name;
      if (Each.Coordinate) {
        size_t At =
            llvm::find(Code.Frame, *Each.Coordinate) - Code.Frame.begin();
        std::string First = Names.nameOf(*Code.Entry[At].asAtom());
        Last = Names.nameOf(*Each.Unwound);
        Before += Written.declarator(Type.withConst(), First) + " = *" +
                  Pointer + ";\nlong " + Last + " = (long)" + First + ";\n";
        Last = "(" + Written.declarator(Type.getUnqualifiedType(), "") + ")" +
               Last;
      } else {
        Before += Written.declarator(Type, Name) + " = *" + Pointer + ";\n";
      }
      bool Changes = Each.Coordinate
                         ? isChanged(Each)
                         : Code.Everything.Assigned.contains(&Variable);
      After += (Changes && !Type.isConstQualified() ? "*" + Pointer + " = "
                                                    : "(void)") +
               Last + ";\n";
    }
    return Passed;
  }

  /// Counters come first in a frame, in the order of a path's Statics.
  bool isChanged(const State &Counter) const {
    size_t At =
        llvm::find(Code.Frame, *Counter.Coordinate) - Code.Frame.begin();
    return llvm::any_of(Code.Paths, [&](const Path &Taken) {
      return Taken.Calls.empty()
                 ? Taken.Statics[At] != atom(*Counter.Coordinate)
                 : Taken.Statics[At] != atom(*Counter.Unwound) ||
                       Taken.Calls.front().Frame[At] !=
                           atom(*Counter.Coordinate);
    });
  }

  std::string declarator(const VarDecl &Variable, const std::string &Name,
                         const std::string &Like, bool IsConst) {
    QualType Type = Written.typeOf(Variable).getUnqualifiedType();
    if (Variable.getType()->isPointerType() &&
        Variable.getType()->getPointeeType()->isArrayType())
      return "__typeof__(" + Like + " + 0) " + (IsConst ? "const " : "") + Name;
    return Written.declarator(
        IsConst && !Type->isReferenceType() ? Type.withConst() : Type, Name);
  }

  std::string offsetOf(const Polynomial &Amount) {
    std::string Text;
    for (auto &[Stride, Times] : Code.Known.byStride(Amount)) {
      std::string Part = Print(Times);
      if (!Stride.empty() && Times.terms().size() == 1)
        Part = Print(Times * Polynomial::term(Stride));
      else if (!Stride.empty())
        Part = "(" + Part + ") * " + Print(Polynomial::term(Stride));
      Text += (Text.empty() ? "" : " + ") + Part;
    }
    return Text.empty() ? "0" : Text;
  }

  /// A pointer to \p Pointee, at \p Bound.
  std::string addressOf(const VarDecl &Variable, QualType Pointee,
                        const Value &Bound) {
    const Array &Memory = *Bound.Memory;
    Polynomial Amount = Bound.Amount;
    unsigned Depth = Memory.Rank;
    for (; Pointee->isArrayType();
         Pointee = Pointee->getAsArrayTypeUnsafe()->getElementType()) {
      std::string Length = "HONE_LENGTH(" + Memory.subscripted(--Depth) + ")";
      Polynomial Rows;
      for (AtomId Id : Amount.atoms())
        if (Code.Known[Id].Name == Length &&
            Amount.factorOf(Id).value_or(0) * atom(Id) == Amount)
          Rows = *Amount.factorOf(Id);
      if (Rows == 0 && Amount != 0)
        Written.refuse(Reason::UnsupportedRecursion, Variable.getLocation(),
                       "'" + Variable.getName() +
                           "' points into the middle of a row");
      Amount = Rows;
    }
    std::string Start = Depth ? Names.use(Memory.subscripted(Depth - 1))
                              : "&" + Names.use(Memory.Spelling);
    std::string Offset = offsetOf(Amount);
    return Amount == 0
               ? Start
               : Start + " + " +
                     (StringRef(Offset).contains(' ') ? "(" + Offset + ")"
                                                      : Offset);
  }

  std::string valueOf(const VarDecl &Variable, const Value &Bound) {
    QualType Type = Variable.getType();
    if (Bound.Kind == Value::Copy)
      return Names.use(Bound.Variable->getName());
    if (Bound.Kind == Value::Number) {
      std::string Number = offsetOf(Bound.Amount);
      if (Bound.Amount.asNumber() && !Type->isEnumeralType())
        return Number;
      return "(" +
             Written.declarator(Written.typeOf(Variable).getUnqualifiedType(),
                                "") +
             ")" +
             (StringRef(Number).contains(' ') ? "(" + Number + ")" : Number);
    }
    if (!Type->isPointerType())
      return Bound.Memory->Rank == 0 && Bound.Amount == 0
                 ? Names.use(Bound.Memory->Spelling)
                 : "*(" +
                       addressOf(Variable, Type.getNonReferenceType(), Bound) +
                       ")";
    std::string Address = addressOf(Variable, Type->getPointeeType(), Bound);
    if (Bound.Memory->Element.isConstQualified() &&
        !U.ast().getBaseElementType(Type->getPointeeType()).isConstQualified())
      return "(" +
             Written.declarator(Written.typeOf(Variable).getUnqualifiedType(),
                                "") +
             ")(" + Address + ")";
    return Address;
  }

  /// Declares or updates the control variables that \p Part names.
  std::string bind(const Statement &Work, const Step &Part, Bindings &Current) {
    std::string Text;
    for (auto &[Variable, Bound] : Part.Known) {
      bool IsSteady = llvm::all_of(Work.Steps, [&](const Step &Other) {
        return !Other.Known.contains(Variable) ||
               Other.Known.lookup(Variable) == Bound;
      });
      if (Current.lookup(Variable) == Bound ||
          (IsSteady && Names.isAtHand(*Variable, Bound)))
        continue;
      std::string Name = Variable->getNameAsString(),
                  New = valueOf(*Variable, Bound);
      // Compilers would warn about what a constant does in untaken branches.
      bool IsConst = IsSteady && (Bound.Memory || !Bound.Amount.asNumber() ||
                                  Variable->getType().isConstQualified());
      Text += (Current.contains(Variable)
                   ? Name
                   : declarator(*Variable, Name, New, IsConst)) +
              " = " + New + ";\n";
      Current[Variable] = Bound;
    }
    // NDEBUG may leave them unused.
    SourceLocation First = Part.Code->getBeginLoc();
    if (First.isMacroID() && StringRef(U.sources().getCharacterData(
                                           U.sources().getExpansionLoc(First)))
                                 .starts_with("assert"))
      for (const VarDecl *Variable : llvm::make_first_range(Part.Known))
        Text += "(void)" + Variable->getNameAsString() + ";\n";
    return Text;
  }

  /// A `return` that data decides leaves the frame's block instead.
  std::vector<Edit> editsOf(const Step &Part, std::string &Label) {
    std::vector<Edit> Edits;
    if (Part.Hole)
      Edits.push_back(Written.replace(Part.Hole->getSourceRange(), Result));
    forEachCopied(Part, [&](const Stmt &S) {
      if (isa<DeclRefExpr>(S) && variableNamedBy(&S))
        Read.insert(variableNamedBy(&S)->getNameAsString());
      const auto *Return = dyn_cast<ReturnStmt>(&S);
      if (!Return)
        return;
      std::optional<unsigned> Last = Written.File.lastTokenOf(S);
      if (!Last || Return->getReturnLoc().isMacroID())
        return Written.refuse(Reason::MacroDefinition, S.getBeginLoc(),
                              "a macro writes this return");
      if (Label.empty())
        Label = Written.freshLocal("returned");
      bool HasValue = Return->getRetValue() && !Result.empty();
      Edits.push_back(Written.replace(Return->getReturnLoc(),
                                      HasValue ? "{ " + Result + " = (" : "{"));
      Edits.push_back({*Last, 1,
                       (HasValue                ? ");"
                        : Return->getRetValue() ? ";"
                                                : "") +
                           (" goto " + Label + "; }")});
    });
    return Edits;
  }

  std::string operandOf(const Step &Part, std::vector<Edit> Edits) {
    const auto *Comma =
        dyn_cast<BinaryOperator>(cast<Expr>(Part.Code)->IgnoreImplicit());
    std::string Text = Written.textOf(*Part.Code, std::move(Edits));
    return Comma && Comma->isCommaOp() ? "(" + Text + ")" : Text;
  }

  struct Block {
    std::string Text;
    unsigned Statements = 0;
    bool Declares = false;
  };

  Block block(const Statement &Work) {
    std::string Declarations, Text, Label, Passes;
    for (const VarDecl *Each : Names.scratchOf(Work))
      Declarations +=
          Written.declarator(Written.typeOf(*Each), Each->getName()) + ";\n";
    auto Passed = llvm::make_filter_range(Work.Steps, [](const Step &Each) {
      return Each.Kind == Step::Pass &&
             !(variableNamedBy(Each.Code) &&
               !Each.Known.contains(variableNamedBy(Each.Code)) &&
               isa<ParmVarDecl>(variableNamedBy(Each.Code)) &&
               variableNamedBy(Each.Code)->getName() ==
                   Each.Variable->getName());
    });
    Bindings Current;
    llvm::SetVector<const VarDecl *> Unread = Names.scratchOf(Work);
    for (const Step &Part : Work.Steps) {
      if (Part.Kind == Step::Pass &&
          llvm::none_of(Passed,
                        [&](const Step &Each) { return &Each == &Part; }))
        continue;
      Text += bind(Work, Part, Current);
      std::vector<Edit> Edits = editsOf(Part, Label);
      std::string Name = Part.Variable ? Part.Variable->getNameAsString() : "";
      if (Part.Kind == Step::Run || isa<DeclStmt>(Part.Code)) {
        Text += Written.statementOf(*Part.Code, Edits);
      } else if (Part.Kind == Step::Return) {
        Text += Result + " = " + operandOf(Part, Edits) + ";\n";
      } else if (Part.Kind == Step::Declare) {
        Text += Written.declarator(Written.typeOf(*Part.Variable), Name) +
                " = " + operandOf(Part, Edits) + ";\n";
      } else if (llvm::hasSingleElement(Passed)) {
        Text += Name + " = " + operandOf(Part, Edits) + ";\n";
      } else {
        // All arguments are evaluated before any parameter changes.
        std::string &Next = Temporaries[Name];
        Next = Next.empty() ? Written.freshLocal(Name + "_next") : Next;
        Text += declarator(*Part.Variable, Next, Name, true) + " = " +
                operandOf(Part, Edits) + ";\n";
        Passes += Name + " = " + Next + ";\n";
      }
      forEachCopied(Part, [&](const Stmt &S) {
        if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S))
          Unread.remove(variableNamedBy(Cast));
      });
      if (Part.Kind == Step::Declare)
        Unread.insert(Part.Variable);
    }
    for (const VarDecl *Each : Unread)
      Text += "(void)sizeof " + Each->getNameAsString() + ";\n";
    for (auto &[Id, New] : Work.Updates)
      Text += Names.nameOf(Id) + " = " + Print(New) + ";\n";
    Text = Declarations + Text + Passes;
    if (!Label.empty())
      return {"{\n" + Text + "}\n" + Label + ":;\n", 2};
    bool Declares = !Declarations.empty() || !Current.empty() ||
                    !Passes.empty() ||
                    llvm::any_of(Work.Steps, [](const Step &Each) {
                      return Each.Kind == Step::Declare;
                    });
    // An `if` of the author's must not take the nest's `else`.
    bool IsSimple = Work.Steps.size() + Work.Updates.size() == 1 &&
                    !Text.empty() && !StringRef(Text).starts_with("(void)") &&
                    (Work.Steps.empty() || isa<Expr>(Work.Steps.front().Code));
    return {Text, IsSimple ? 1U : 2U, Declares};
  }

  std::string nodes(ArrayRef<Node> All) {
    std::string Text;
    for (const Node &Each : All) {
      Block Own = node(Each);
      Text += Own.Declares ? "{\n" + Own.Text + "}\n" : Own.Text;
    }
    return Text;
  }

  std::string body(ArrayRef<Node> All, bool MayBeBare) {
    Block Only = All.size() == 1 ? node(All.front()) : Block{nodes(All), 2};
    return MayBeBare && Only.Statements == 1 && !Only.Declares
               ? "\n" + Only.Text
               : " {\n" + Only.Text + "}\n";
  }

  Block node(const Node &Each) {
    if (Each.Kind == Node::Run)
      return block(Each.Code);
    if (Each.Kind == Node::Branch) {
      std::string Test = "if (" + Print(Each.Test) + ")";
      bool IsPlain = Each.Else.empty() && Each.Body.size() == 1 &&
                     Each.Body.front().Kind == Node::Run;
      Test += body(Each.Body, IsPlain);
      return {Each.Else.empty() ? Test : Test + "else" + body(Each.Else, false),
              1};
    }
    std::string Counter = Names.nameOf(Each.Counter);
    std::string Advance = std::abs(Each.Step) == 1
                              ? (Each.Step > 0 ? "++" : "--")
                              : (Each.Step > 0 ? " += " : " -= ") +
                                    llvm::itostr(std::abs(Each.Step));
    std::string Header = "for (long " + Counter + " = " + Print(Each.First) +
                         "; " + Print(Each.Test, Each.Counter) + "; " +
                         Counter + Advance + ")";
    if (!hazardForPolly(Written.Found).empty() && depthOf(Each.Body) >= 1)
      return {Header + " {\nHONE_NO_POLLY;\n" + nodes(Each.Body) + "}\n", 1};
    return {Header + body(Each.Body, true), 1};
  }

  Source &Written;
  Unit &U;
  const Slice &Code;
  NestNames Names;
  Printer Print;
  std::string Result;
  std::set<std::string> Read;
  std::map<std::string, std::string> Temporaries;
};

} // namespace

StringRef hazardForPolly(const Solution &Found) {
  if (Found.IsProduct)
    return "its kernel for matrix products would take 3.3 MB of stack";
  bool HasFixedRows = llvm::any_of(Found.Code->Arrays, [&](const Array &Each) {
    return Each.Rank > 1 && !Each.Root->getType()->isVariablyModifiedType();
  });
  return Found.WantsTiles && HasFixedRows
             ? "it could take minutes over tiles of rows with a constant length"
             : "";
}

Replacement writeNest(Source &Written, StringRef Name) {
  return NestWriter(Written).write(Name);
}

} // namespace hone::recursion
