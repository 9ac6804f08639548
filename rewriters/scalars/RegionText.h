// A region as text that can be copied and framed.

#ifndef HONE_REWRITERS_SCALARS_REGIONTEXT_H
#define HONE_REWRITERS_SCALARS_REGIONTEXT_H

#include "scalars/Spelling.h"

namespace hone::reuse {

struct RegionText {
  /// Declines unless a copy in front of \p Region means the same.
  static OrDecline<RegionText> of(Unit &U, const FileText &Text,
                                  const clang::FunctionDecl &Function,
                                  const Construct &Region);

  /// The text with \p Edits, which count from the start of the file.
  std::string copy(const FileText &Text, std::vector<Edit> Edits) const;

  Extent Whole;
  Gap Opening, Closing;
  /// Whether it may start or end elsewhere in another configuration.
  bool HasConditionals = false;
  /// The ends of the conditionals that it starts in, which a copy leaves out.
  std::vector<Extent> Omitted;
  /// Its tokens, and a place in each inactive part of the function that could
  /// change their meaning.
  std::vector<clang::SourceRange> Texts;
};

} // namespace hone::reuse

#endif
