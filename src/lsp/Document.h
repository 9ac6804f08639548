// An open file, and its review in the protocol's terms.

#ifndef HONE_SRC_LSP_DOCUMENT_H
#define HONE_SRC_LSP_DOCUMENT_H

#include "edit/TextIndex.h"
#include "lsp/Review.h"

#include <chrono>
#include <nlohmann/json.hpp>

namespace hone::lsp {

using JSON = nlohmann::json;
using Clock = std::chrono::steady_clock;

constexpr llvm::StringLiteral ApplyCommand = "hone.apply";

struct Document {
  std::string URI, Path, Text;
  TextIndex::Unit Counted = TextIndex::UTF16;
  int64_t Version = 0;
  /// Names the state of this text and of all that its review has read.
  uint64_t Stamp = 0;

  /// Both are dropped with that state.
  std::optional<Review> Reviewed;
  std::optional<std::vector<Tip>> Loops;
  std::optional<Clock::time_point> Due; ///< For the next review.

  /// Takes one of didChange's changes.
  void change(const JSON &Change);

  enum Encoding { UTF8, Latin1, Unknown };
  /// The protocol has only Unicode, so this goes by the file on disk.
  Encoding encoding() const;
  /// The bytes that saving would write. Reviews are of these, since generated
  /// code compares bytes.
  std::string saved() const;
  /// \p Change to those bytes, as a change to Text.
  llvm::Expected<FileChange> decoded(FileChange Change) const;

  JSON diagnostics() const;
  JSON hover(const JSON &Parameters) const;
  /// Numbers among those of the review.
  std::vector<size_t> actionsFor(const JSON &Parameters) const;
  JSON commandFor(size_t Number) const;
};

llvm::StringRef kindOf(const Action &Offered);

/// The text edits of \p Change.
llvm::Expected<JSON> textEdits(const FileChange &Change,
                               TextIndex::Unit Counted);

} // namespace hone::lsp

#endif
