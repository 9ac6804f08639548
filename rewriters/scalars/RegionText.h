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

  Extent Whole; ///< With the conditionals that choose its directive.
  Gap Opening, Closing;
  bool HasConditionals = false;
  /// If its directive is in a conditional that ends before it does: the test
  /// for that branch, and the rest of the conditional, which a copy leaves out.
  std::string OpeningTest;
  std::vector<Extent> Omitted;
  /// Its tokens, and a place in each inactive part of the function that could
  /// change their meaning.
  std::vector<clang::SourceRange> Texts;
};

} // namespace hone::reuse

#endif
