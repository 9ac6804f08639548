// The framing of the protocol's messages, and its names for files. LLVM's
// transport blocks on its input, and a server must also watch its jobs.

#ifndef HONE_SRC_LSP_TRANSPORT_H
#define HONE_SRC_LSP_TRANSPORT_H

#include "llvm/Support/Error.h"

#include <optional>

namespace hone::lsp {

class Inbox {
public:
  void append(llvm::StringRef Bytes) { Unread += Bytes; }
  /// The next whole message, if there is one. After an error, none can be
  /// found.
  llvm::Expected<std::optional<std::string>> next();

private:
  std::string Unread;
};

std::string framed(llvm::StringRef Message);

/// Empty unless \p URI names a local file.
std::string pathOf(llvm::StringRef URI);

} // namespace hone::lsp

#endif
