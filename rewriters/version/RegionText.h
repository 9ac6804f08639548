// A region as text that can be copied and framed.

#ifndef HONE_REWRITERS_VERSION_REGIONTEXT_H
#define HONE_REWRITERS_VERSION_REGIONTEXT_H

#include "text/FileText.h"

namespace hone::reuse {

struct RegionText {
  /// Declines unless a copy in front of \p Region means the same.
  static OrDecline<RegionText> of(Unit &U, const FileText &Text,
                                  const clang::FunctionDecl &Function,
                                  const Construct &Region);

  /// The text with \p Edits, which count from the start of the file.
  std::string copy(std::vector<Edit> Edits) const;

  const FileText *File;
  const clang::FunctionDecl *Function;
  bool IsOpenACC, IsOffload, IsNest;
  Extent Whole;
  Gap Opening, Closing;
  /// Whether it may start or end elsewhere in another configuration.
  bool HasConditionals = false;
  /// What a copy leaves out: the ends of the conditionals that it starts in,
  /// and the directives that a nest's build ignores.
  std::vector<Extent> Omitted;
  /// Its tokens, and a place in each inactive part of the function that could
  /// change their meaning.
  std::vector<clang::SourceRange> Texts;
};

} // namespace hone::reuse

#endif
