// Writes a nest's new order, in the author's names and statements, with the
// original behind it for when a size does not suit.

#ifndef HONE_REWRITERS_LOOPS_NESTWRITER_H
#define HONE_REWRITERS_LOOPS_NESTWRITER_H

#include "hone/analyses/Configuration.h"
#include "loops/Formulas.h"
#include "loops/Search.h"
#include "loops/Team.h"

namespace hone {

struct NewNest {
  Edit Change;
  /// What the guard must establish, besides that arrays lie apart.
  std::vector<const Range *> Readable;
  std::vector<Assumption> Assumed;
};

/// \p Others are edits that the statements should have too. Fails if a
/// parameter has no spelling.
std::optional<NewNest> writeNest(const NestEditor &Edits, const Reordering &Own,
                                 llvm::ArrayRef<Edit> Others);

/// NestWriter.cpp has the frame, LoopText.cpp the loops and StatementText.cpp
/// what stands in them.
class NestWriter {
public:
  NestWriter(const NestEditor &Edits, const Reordering &Own,
             llvm::ArrayRef<Edit> Others);

  std::optional<NewNest> run();

private:
  using Code = schedule::Code;

  /// Statements, each of which may take several lines.
  struct Lines {
    std::vector<std::string> Each;
    bool NeedsBraces = false; ///< Unless it has a block to itself.
  };

  // The frame.
  std::string comment() const;
  std::string sizes();
  std::vector<std::string> entryTests(std::vector<std::string> &Declarations);
  std::string readingOf(const schedule::Description::Parameter &Own);
  Lines withOpaque(const std::string &Row, Lines Body);
  std::string newName(const llvm::Twine &Stem);

  // Loops.
  Lines write(llvm::ArrayRef<Code> All);
  Lines write(const Code &Own);
  std::string loop(const Code &Own, const Team *Threads = nullptr);
  Lines shared(const Code &Own, const schedule::Load &Work);
  Lines fronts(const Code &Own);
  Lines tileOnFront(const Code &Outer);
  std::string tileNumber(const Code &Tiles, llvm::StringRef At);
  std::string nameFor(const Code &Loop);
  std::set<int> sumsOf(const Code &Loop) const;
  bool standsFor(const Code &In, AtomId Iterator, llvm::StringRef Name) const;
  std::string braced(const std::string &Head, const Lines &Body) const;

  // Statements.
  std::string declare(int Buffer);
  const reuse::Reference &elementOf(const schedule::Buffer &Own) const;
  std::string subscriptsOf(const Code &Leaf, int Buffer);
  int placeOf(const Code &Leaf, const clang::Decl *Variable) const;
  std::vector<Edit> editsOf(const Code &Leaf, int Statement);
  std::string statement(const Code &Leaf, int Number, llvm::ArrayRef<Edit> Own);
  std::string definition(int Number, llvm::ArrayRef<Edit> Own) const;
  /// Adds to \p Body, which is by the order of the text, the definitions among
  /// \p Visible and the counters of \p Loops that it uses.
  Lines withNames(std::map<int, std::string> Body, const Code &Leaf,
                  const std::set<int> &Visible, llvm::ArrayRef<int> Loops,
                  llvm::ArrayRef<Edit> Own);
  Lines run(const Code &Leaf);
  Lines copy(const Code &Leaf);
  Lines keep(const Code &Leaf);
  Lines set(const Code &Leaf);
  Polynomial valueAt(const Code &Leaf, const Polynomial &P) const;
  std::string nameOf(int Loop) const {
    return Source.Loops[Loop].Variable->getNameAsString();
  }

  const NestEditor &Edits;
  Unit &U;
  const reuse::Node &Root;
  const schedule::Description &Source;
  const schedule::AffineNest &Nest;
  const schedule::Optimised &Order;
  llvm::ArrayRef<Edit> Others;

  Formulas Print;
  NewNest Result;
  std::string Level; ///< One step of indentation.
  std::set<std::string> InScope;
  std::string Front; ///< The counter of a wavefront.
  std::map<int, std::string> BufferNames;
  std::set<std::string> FromTiles; ///< Scalars that end with a cell's value.
};

} // namespace hone

#endif
