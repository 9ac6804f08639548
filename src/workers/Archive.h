// Plain values as bytes, for the way from a worker to its parent. Both are the
// same program, so the format needs no names or versions.

#ifndef HONE_SRC_WORKERS_ARCHIVE_H
#define HONE_SRC_WORKERS_ARCHIVE_H

#include "hone/analyses/Polynomial.h"

#include "llvm/Support/Error.h"

#include <cstring>
#include <string>

namespace hone {
namespace archive {

template <typename T>
concept Container =
    requires(T Value) { Value.insert(Value.end(), *Value.begin()); };
template <typename T>
concept Optional = requires(T Value) { Value.has_value(); };

/// Calls \p Visit with each member of the aggregate \p Value.
template <typename T> void forEachMember(T &Value, auto &&Visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto &[... Members] = Value;
#pragma clang diagnostic pop
  (Visit(Members), ...);
}

struct Writer {
  template <typename T> void operator()(const T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      (*this)(uint32_t(Value.size()));
      Bytes += Value;
    } else if constexpr (std::is_same_v<T, Polynomial>) {
      (*this)(Value.isExact());
      (*this)(Value.terms());
    } else if constexpr (Container<T>) {
      (*this)(uint32_t(Value.size()));
      for (const auto &Each : Value)
        (*this)(Each);
    } else if constexpr (Optional<T>) {
      (*this)(Value.has_value());
      if (Value)
        (*this)(*Value);
    } else {
      forEachMember(Value, *this);
    }
  }

  std::string Bytes;
};

struct Reader {
  template <typename T> T next() {
    T Value{};
    (*this)(Value);
    return Value;
  }

  template <typename T> void operator()(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (llvm::StringRef Own = take(sizeof Value); !IsShort)
        std::memcpy(&Value, Own.data(), Own.size());
    } else if constexpr (std::is_same_v<T, std::string>) {
      Value = take(next<uint32_t>());
    } else if constexpr (std::is_same_v<T, Polynomial>) {
      Value = next<bool>() ? 0 : Polynomial::inexact();
      for (auto &[Factors, Coefficient] : next<Polynomial::TermList>())
        Value = std::move(Value) +
                Polynomial::term(std::move(Factors), Coefficient);
    } else if constexpr (Container<T>) {
      Value.clear();
      for (auto Left = next<uint32_t>(); Left > 0 && !IsShort; --Left)
        if constexpr (requires { typename T::mapped_type; })
          Value.insert(
              next<std::pair<typename T::key_type, typename T::mapped_type>>());
        else
          Value.insert(Value.end(), next<typename T::value_type>());
    } else if constexpr (Optional<T>) {
      if (next<bool>())
        Value = next<typename T::value_type>();
    } else {
      forEachMember(Value, *this);
    }
  }

  llvm::StringRef take(size_t Count) {
    IsShort |= Count > Bytes.size();
    llvm::StringRef Taken = Bytes.take_front(Count);
    Bytes = Bytes.drop_front(Taken.size());
    return Taken;
  }

  llvm::StringRef Bytes;
  bool IsShort = false;
};

} // namespace archive

template <typename T> std::string serialise(const T &Value) {
  archive::Writer Out;
  Out(Value);
  return std::move(Out.Bytes);
}

/// Passes on the error of a worker that gave no bytes.
template <typename T>
llvm::Expected<T> deserialise(llvm::Expected<std::string> Bytes) {
  if (!Bytes)
    return Bytes.takeError();
  archive::Reader In{*Bytes};
  T Value = In.next<T>();
  if (In.IsShort || !In.Bytes.empty())
    return llvm::createStringError("gave a damaged result");
  return Value;
}

} // namespace hone

#endif
