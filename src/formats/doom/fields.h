// Reading and writing the fields of binary records.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/binary.h"
#include "partita/error.h"

namespace partita::doom {

class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::size_t size) {
    if (size > rest_.size()) throw Error("it is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T get() {
    return load<T>(bytes(sizeof(T)).data());
  }

  std::int16_t i16() { return get<std::int16_t>(); }
  std::uint32_t index(bool wide = false) { return wide ? get<std::uint32_t>() : get<std::uint16_t>(); }

  /// All ones, in either width, means none.
  std::uint32_t index_or_none(bool wide = false) {
    const std::uint32_t value = index(wide);
    return !wide && value == 0xFFFF ? ~0U : value;
  }

  std::string_view name() {
    const std::string_view padded = bytes(8);
    std::size_t size = 0;
    while (size < 8 && padded[size] != '\0') ++size;
    return padded.substr(0, size);
  }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

/// The low 16 bits of each.
void put_words(std::string& lump, auto... values) { put(lump, static_cast<std::uint16_t>(values)...); }

inline void put_name(std::string& lump, std::string_view name) {
  name = name.substr(0, 8);
  lump.append(name).append(8 - name.size(), '\0');
}

}  // namespace partita::doom
