// What a rewriter proposes, as plain values that outlive the AST. Offsets count
// bytes of the source without hone's own text.

#ifndef HONE_REWRITERS_PLAN_H
#define HONE_REWRITERS_PLAN_H

#include "hone/analyses/Decline.h"
#include "hone/analyses/PollyVerdict.h"

#include "llvm/ADT/Twine.h"

#include <map>
#include <optional>
#include <vector>

namespace hone {

struct Edit {
  unsigned Offset = 0, Length = 0;
  std::string Text;

  bool operator==(const Edit &) const = default;
};

/// \p Edits must not overlap. Those at one offset apply in their order.
std::string applyEdits(llvm::StringRef Text, std::vector<Edit> Edits);

/// Where new text goes.
struct Gap {
  enum GapKind {
    LineEnd, ///< At the end of a line.
    Top,     ///< At the start of the file.
    Split,   ///< Between tokens of one line.
    Space,   ///< Likewise, in place of the one blank between them.
  } Kind = LineEnd;
  unsigned Offset = 0;
  std::string Indent;

  bool operator==(const Gap &) const = default;
};

/// The statement that stands, in a piece, for the author's copied text.
constexpr llvm::StringLiteral CloneHere = "hone_clone;";

/// Some lines of a block.
struct Piece {
  std::string Generated; ///< Laid out when the edit is made.
  std::string Copied; ///< Goes in place of CloneHere, in the author's layout.
  enum PieceShape {
    Declaration,
    Head, ///< Of a function whose body follows the block.
    Statements,
    Lines, ///< Only indented.
  } Shape = Declaration;
  unsigned Depth = 0;
  /// Only some units need it, and the others do not mind it.
  bool IsHarmless = false;

  static Piece lines(const llvm::Twine &Text, unsigned Depth = 0) {
    return {Text.str(), "", Lines, Depth};
  }
  static Piece statements(std::string Text, unsigned Depth) {
    return {std::move(Text), "", Statements, Depth};
  }
  bool operator==(const Piece &) const = default;
};

struct Block {
  Gap At;
  std::vector<Piece> Pieces;
  enum BlockRole {
    Declarations,
    Inner, ///< Among statements.
    Head,  ///< In front of a function's body, where only one block can be.
    Tail,  ///< Closes what an earlier block opened.
  } Role = Declarations;

  /// As a compiler would read it, without a layout.
  std::string text() const;
  bool operator==(const Block &) const = default;
};

/// A place that sends calls to the generated code.
struct Site {
  Place Where;
  std::vector<Edit> Edits; ///< Of a launch.
  Gap At;
  /// Instead, a block that declares the launcher for other units.
  std::string Declaration;

  bool operator==(const Site &) const = default;
};

/// Two parameters that fail the guard if they are at most Slack bytes apart.
struct Separation {
  std::string First, Second;
  int64_t Slack = 0;
};

struct Plan {
  std::string Entry; ///< The generated name that the sites use.
  std::string Fingerprint;
  std::vector<Block> Blocks; ///< In the candidate's file.
  std::vector<Edit> Pragmas; ///< Two for each that is respelled.
  bool NeedsSites = false;   ///< Without one, the version never runs.
  std::vector<Site> Sites;
  std::vector<std::string> Options; ///< That shaped it, for its header.
  std::map<std::string, int> Benefit;
  std::vector<Separation> Separations;

  /// Objections that options or other units can overrule.
  std::optional<Decline> NoBenefit, Inexact, NoSites;
  std::string RestoringFlag; ///< If Inexact.

  std::optional<PollyVerdict> Polly; ///< For loops that replace a recursion.
  std::vector<std::string> Notes;
};

struct Candidate {
  std::string Rewrite, Name;
  Place Where;
  /// A template that the unit does not instantiate has neither.
  std::optional<Plan> Planned;
  std::optional<Decline> Declined;
  std::vector<Decline> Warnings;
};

/// A kernel that a unit declares and another may define.
struct Import {
  std::string Signature;
  Place Prototype;
  std::string Entry; ///< The name that its launcher would need here.
  std::vector<Site> Sites;
};

/// What a rewriter found in one unit.
struct Proposals {
  std::vector<Candidate> Candidates;
  /// Why single loops have no plan. Candidates has one reason for a function.
  std::vector<Candidate> Refusals;
  /// Every call that is or could be a Site. One in a shared header may be
  /// edited only if each unit that sees it agrees.
  std::vector<Place> Calls;

  /// For each planned kernel, the plan that also serves other units. Its first
  /// site is at the prototype.
  std::vector<Candidate> Exports;
  std::vector<Import> Imports;
  /// By signature, the kernels that it defines and other units could launch.
  std::map<std::string, Place> Kernels;
};

} // namespace hone

#endif
