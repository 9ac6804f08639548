#include "lsp/Transport.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::lsp {

constexpr size_t MaxHeaderSize = 1 << 12, MaxMessageSize = 1 << 28;

Expected<std::optional<std::string>> Inbox::next() {
  size_t End = StringRef(Unread).take_front(MaxHeaderSize).find("\r\n\r\n");
  if (End == StringRef::npos && Unread.size() < MaxHeaderSize)
    return std::nullopt;
  size_t Size = SIZE_MAX;
  if (End != StringRef::npos)
    for (StringRef Line : split(StringRef(Unread).take_front(End), "\r\n"))
      if (Line.consume_front_insensitive("content-length:"))
        Line.trim().getAsInteger(10, Size);
  if (Size > MaxMessageSize)
    return createStringError("a message has no valid Content-Length");
  size_t Begin = End + 4;
  if (Unread.size() < Begin + Size)
    return std::nullopt;
  std::string Message = Unread.substr(Begin, Size);
  Unread.erase(0, Begin + Size);
  return Message;
}

std::string framed(StringRef Message) {
  return ("Content-Length: " + Twine(Message.size()) + "\r\n\r\n" + Message)
      .str();
}

std::string pathOf(StringRef URI) {
  if (!URI.consume_front("file://localhost") && !URI.consume_front("file://") &&
      !URI.consume_front("file:"))
    return "";
  std::string Path;
  for (; !URI.empty(); URI = URI.drop_front())
    if (uint8_t Byte = 0; URI.size() > 2 && URI[0] == '%' &&
                          tryGetHexFromNibbles(URI[1], URI[2], Byte)) {
      Path += char(Byte);
      URI = URI.drop_front(2);
    } else {
      Path += URI[0];
    }
  return Path.starts_with('/') ? Path : "";
}

} // namespace hone::lsp
