// Writes temporaries into the text.

#include "scalars/Temporary.h"
#include "text/Naming.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {
namespace {

using Lines = std::vector<std::string>;

class Editor {
public:
  Editor(Unit &U, const Body &Code, const Spelling &Spelled)
      : U(U), Code(Code), Spelled(Spelled), Text(Spelled.Text) {}

  std::vector<Edit> run(ArrayRef<Temporary> Chosen) {
    // Temporaries are declared in the order in which the source uses them.
    llvm::DenseMap<const Reference *, const Temporary *> Owners;
    for (const Temporary &Each : Chosen)
      for (const Reference *Use : Each.uses())
        Owners[Use] = &Each;
    llvm::SetVector<const Temporary *> InOrder;
    for (const Reference &Each : Code.References)
      if (const Temporary *Owner = Owners.lookup(&Each))
        InOrder.insert(Owner);
    for (const Temporary *Each : InOrder)
      Each->Kind == Temporary::Window ? addWindow(*Each) : addElement(*Each);

    keepVariablesUsed();
    insertInto(Code.Nodes.front());
    llvm::append_range(Edits, Spelled.Expanded.editsFor(Replacements));
    return std::move(Edits);
  }

private:
  /// `p[i].x` gives `p_i_x`. What stays the same all along is left out.
  std::string stemOf(const Reference &Use, bool WithSubscripts) const {
    llvm::SetVector<StringRef> Words;
    std::string Array = hone::stemOf(Use.At.From->Name);
    Words.insert(StringRef(Array).rtrim('_'));
    for (const Step &Each : Use.At.Path) {
      if (Each.Member && Each.Member->getIdentifier() &&
          U.isUserCode(Each.Member->getLocation()))
        Words.insert(Each.Member->getName().trim('_'));
      std::set<AtomId> Parts;
      Code.Values.mentions(WithSubscripts ? Each.Index : 0, [&](AtomId Id) {
        Parts.insert(Id);
        return false;
      });
      for (AtomId Id : Parts)
        if (const model::Term &Part = Code.Values[Id];
            !Part.Name.empty() && Part.Kind != model::Term::Geometry &&
            !Code.Model.Code.isInvariant(Polynomial::term({Id})))
          Words.insert(StringRef(Part.Name).trim('_'));
    }
    return llvm::join(Words, "_") +
           (WithSubscripts && Words.size() == 1 ? "_value" : "");
  }

  void replaceUses(const Temporary &Made, const Temporary::Slot &Slot,
                   const std::string &Name) {
    for (const Reference *Use : Slot.Uses) {
      Extent Part = *Spelled.extentOf(*Use);
      bool GoesThrough = Use->Writes && Made.Kind != Temporary::Delayed;
      Replacements[Part] = Use == Made.Declaring ? Made.Type + " " + Name
                           : GoesThrough
                               ? Spelled.Expanded[Part].str() + " = " + Name
                               : Name;
      // Clang warns of `x = x`.
      if (llvm::any_of(Slot.Uses, [&](const Reference *Other) {
            const auto *Set = dyn_cast_or_null<BinaryOperator>(Other->Update);
            return Set && Set->getRHS()->IgnoreParenImpCasts() == Use->Written;
          }))
        Replacements[Part] = "(+" + Name + ")";
      // `(a[i])` and `*(a + i)` need no space next to a word, but a name does.
      if (isAsciiIdentifierContinue(
              Spelled.Expanded[{Part.Begin - 1, Part.Begin}][0]))
        Replacements[Part].insert(0, " ");
      if (!GoesThrough)
        forEachIn(*Use->Written, [&](const Stmt &S) { Removed.insert(&S); });
    }
  }

  /// The name of a flag that says whether the loop of \p Made is entered.
  std::string flagFor(const Temporary &Made) {
    const Node *Loop = Made.Statements.front();
    if (!Made.TestsLoad && !Made.TestsStore)
      return "";
    std::string &Name = Flags[Loop];
    if (Name.empty()) {
      Name = freshName(U, Loop->Counts->Variable->getName() + "_runs", Names);
      Before[Loop].push_back("const int " + Name + " = " + Made.EntryTest +
                             ";");
    }
    return Name;
  }

  /// In another configuration the name may be that of a class.
  std::string zeroOf(const std::string &Type) const {
    const LangOptions &Language = U.ast().getLangOpts();
    StringRef Name = Type;
    Name.consume_front("const ");
    return Language.CPlusPlus && isValidAsciiIdentifier(Name) &&
                   !U.preprocessor().getIdentifierInfo(Name)->isKeyword(
                       Language)
               ? Name.str() + "()"
               : "0";
  }

  /// With no \p Value it starts at zero.
  void declare(const Node *At, const std::string &Type, const std::string &Name,
               const std::string &Value, const std::string &Flag = "") {
    Before[At].push_back(Type + " " + Name + " = " +
                         (Value.empty() ? zeroOf(Type)
                          : Flag.empty()
                              ? Value
                              : Flag + " ? " + Value + " : " + zeroOf(Type)) +
                         ";");
  }

  /// A macro may declare a variable with the type of its argument.
  static bool isConstant(const Temporary &Made) {
    return Made.Kind == Temporary::Read &&
           llvm::none_of(Made.uses(), [](const Reference *Each) {
             return Each->Written->getBeginLoc().isMacroID() &&
                    !Each->Written->getType().isConstQualified();
           });
  }

  void addElement(const Temporary &Made) {
    const Temporary::Slot &Only = Made.Slots.front();
    std::string Name = freshName(U, stemOf(*Only.Uses.front(), true), Names);
    std::string Flag = flagFor(Made);
    replaceUses(Made, Only, Name);
    Ordered.insert_range(Made.Ordered);
    if (!Made.Claiming.empty())
      return addClaims(Made, Name);
    if (!Made.Declaring)
      declare(Made.Statements.front(),
              (isConstant(Made) ? "const " : "") + Made.Type, Name,
              Only.IsLoaded ? Only.Element : "", Made.TestsLoad ? Flag : "");
    if (Made.Kind == Temporary::Delayed)
      After[Made.Statements.back()].push_back(
          (Made.TestsStore ? "if (" + Flag + ") " : "") + Only.Element + " = " +
          Name + ";");
  }

  void addClaims(const Temporary &Made, const std::string &Name) {
    const Temporary::Slot &Only = Made.Slots.front();
    const Node *Loop = Made.Statements.front();
    std::string Held = freshName(U, Name + "_held", Names);
    declare(Loop, Made.Type, Name, "");
    declare(Loop, "int", Held, "");
    for (const Node *Each : Made.Claiming) {
      for (const Reference *Use : Only.Uses)
        if (Use->In == Each && Use->Reads) {
          Before[Each].push_back(("if (!" + Held + ") " + Name + " = " +
                                  Spelled.Expanded[*Spelled.extentOf(*Use)] +
                                  ";")
                                     .str());
          break;
        }
      Before[Each].push_back(Held + " = 1;");
    }
    After[Loop].push_back("if (" + Held + ") " + Only.Element + " = " + Name +
                          ";");
  }

  void addWindow(const Temporary &Made) {
    const Node *Loop = Made.Statements.front();
    std::string Flag = flagFor(Made),
                Stem = stemOf(*Made.uses().front(), false);
    // Several windows on one array are told apart by a letter.
    unsigned Earlier = WindowsOn[Stem]++;
    Stem += Earlier ? std::string{'_', char('a' + Earlier % 26)} : "_";
    std::string Previous;
    for (auto [Number, Each] : llvm::enumerate(Made.Slots)) {
      std::string Name = freshName(U, Stem + Twine(Number), Names);
      replaceUses(Made, Each, Name);
      if (&Each != &Made.Slots.back())
        declare(Loop, Made.Type, Name, Each.Element, Flag);
      else
        declare(Made.Refill, Made.Type, Name,
                Each.IsLoaded ? Each.Element : "");
      if (Number)
        After[Loop->Children.front()->Children.back()].push_back(
            Previous + " = " + Name + ";");
      Previous = Name;
    }
    Ordered.insert_range(Made.Ordered);
  }

  /// A variable that only subscripts used would draw a warning.
  void keepVariablesUsed() {
    llvm::DenseSet<const VarDecl *> Lost, Kept;
    llvm::DenseSet<const Stmt *> Assigned;
    forEachIn(Code.Whole, [&](const Stmt &S) {
      if (const auto *Set = dyn_cast<BinaryOperator>(&S);
          Set && Set->isAssignmentOp())
        Assigned.insert(Set->getLHS()->IgnoreParens());
      if (const VarDecl *Variable =
              isa<DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr) {
        if (Removed.contains(&S))
          Lost.insert(Variable);
        else if (!Assigned.contains(&S))
          Kept.insert(Variable);
      }
    });
    for (const Assignment &Each : Code.Assignments) {
      if (!Lost.contains(Each.Variable) || Kept.contains(Each.Variable) ||
          Each.In->Kind != Node::Simple || !Each.In->Parent->TakesStatements ||
          !Each.In->Parent->IsBraced || isWrittenAgain(Each) ||
          !Text.lastTokenOf(*Each.In->Whole))
        continue;
      After[Each.In].push_back("(void)" + Each.Variable->getNameAsString() +
                               ";");
    }
  }

  /// Whether a new line in the scope of \p Declared has its name.
  bool isWrittenAgain(const Assignment &Declared) const {
    for (const auto &[At, Added] :
         llvm::concat<const std::pair<const Node *const, Lines>>(Before, After))
      if (At->isWithin(*Declared.In->Parent) &&
          At->FirstReference >= Declared.In->EndReference)
        for (const std::string &Line : Added)
          for (const RawToken &Word : tokenise(Line, Comments::Drop))
            if (Word.is(Declared.Variable->getName()))
              return true;
    return false;
  }

  unsigned startOf(const Node &N) const {
    return Text.offsetOf(N.Core->getBeginLoc()).value_or(0);
  }

  /// Adds \p Added after the token at \p Token, indented like \p Peer.
  void insert(unsigned Token, const Node &Peer, const Lines &Added) {
    Gap At = Text.gapAfter(startOf(Peer), Token);
    // A statement on the line of its loop or test stands one level deeper.
    if (!Text.all().take_front(startOf(Peer)).rtrim(" \t").ends_with("\n"))
      At.Indent += At.Indent.ends_with("\t") ? "\t" : "  ";
    for (const std::string &Line : Added)
      Edits.push_back({At.Offset, 0, "\n" + At.Indent + Line});
    // What follows on the line would seem to be under the `if`.
    if (At.Kind == Gap::Split && Added.back().starts_with("if "))
      Edits.push_back({At.Offset, 0, "\n"});
  }

  void markSequential(const Node &Loop) {
    unsigned Begin = startOf(Loop);
    StringRef Above = Text.all().take_front(Begin).rtrim(" \t");
    std::string Indent = Text.gaps().after(Begin, Begin).Indent;
    // The directive follows the region's own, indented or not.
    bool IsFlush =
        Text.all().take_front(startOf(Code.Nodes.front())).ends_with("\n");
    std::string Line = (IsFlush ? "" : Indent) + "#pragma acc loop seq\n";
    if (Above.ends_with("\n"))
      Edits.push_back({unsigned(Above.size()), 0, Line});
    else
      Edits.push_back({Begin, 0, "\n" + Line + Indent});
  }

  // Text that goes to one place must be added in the order in which it reads.
  void insertInto(const Node &N) {
    // A nest's copy has a block to itself.
    bool IsAlone = !N.Parent && !N.IsBraced;
    bool NeedsBraces = N.Kind == Node::Block && !N.IsBraced && !IsAlone &&
                       (Before.contains(N.Children.front()) ||
                        After.contains(N.Children.front()));
    if (NeedsBraces) {
      const RawToken &Opener =
          Text.gaps().tokensFrom(*Text.openerOf(N)).front();
      if (Opener.InDirective)
        insert(Opener.Offset, *N.Children.front(), {"{"});
      else
        Edits.push_back({Opener.end(), 0, " {"});
    }
    for (const Node *Child : N.Children) {
      if (auto Added = Before.find(Child); Added != Before.end() && IsAlone)
        for (const std::string &Line : Added->second)
          Edits.push_back(
              {startOf(*Child), 0,
               Line + "\n" +
                   Text.gapAfter(startOf(*Child), startOf(*Child)).Indent});
      else if (Added != Before.end())
        insert(*Text.tokenBefore(*Child), *Child, Added->second);
      if (Ordered.contains(Child))
        markSequential(*Child);
      insertInto(*Child);
      if (auto Added = After.find(Child); Added != After.end())
        insert(*Text.lastTokenOf(*Child->Whole), *Child, Added->second);
    }
    if (NeedsBraces) {
      bool IsUnderDirective = N.Parent->Kind == Node::Directive;
      Gap At = Text.gapAfter(
          startOf(IsUnderDirective ? *N.Children.front() : *N.Parent),
          *Text.lastTokenOf(*N.Whole));
      Edits.push_back({At.Offset, 0,
                       At.Kind == Gap::Split ? " }" : "\n" + At.Indent + "}"});
    }
  }

  Unit &U;
  const Body &Code;
  const Spelling &Spelled;
  const FileText &Text;

  std::set<std::string> Names;
  std::map<std::string, unsigned> WindowsOn;
  std::map<const Node *, std::string> Flags;
  std::map<const Node *, Lines> Before, After;
  llvm::DenseSet<const Node *> Ordered;
  std::map<Extent, std::string> Replacements;
  llvm::DenseSet<const Stmt *> Removed;
  std::vector<Edit> Edits;
};

} // namespace

std::vector<Edit> editsFor(Unit &U, const Body &Code, const Spelling &Spelled,
                           ArrayRef<Temporary> Chosen) {
  return Editor(U, Code, Spelled).run(Chosen);
}

} // namespace hone::reuse
