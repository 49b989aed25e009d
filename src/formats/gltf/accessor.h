// The numbers of a glTF accessor, read where they lie.
#pragma once

#include <array>

#include "formats/gltf/document.h"

namespace partita {

class GltfAccessor {
 public:
  using Element = std::array<double, 4>;

  /// Throws unless every element lies inside its buffer and has from `least_width` to four numbers.
  GltfAccessor(const GltfDocument& document, int index, std::size_t least_width);

  [[nodiscard]] std::size_t size() const { return accessor_.count; }

  /// Numbers past the accessor's width are 1. Throws if there is no such element, or a number is not finite.
  [[nodiscard]] Element at(std::size_t element) const;

 private:
  struct Strided {
    const unsigned char* start = nullptr;
    std::size_t stride = 0;
  };

  [[nodiscard]] Strided locate(int view, std::size_t offset, std::size_t count, std::size_t element_size) const;
  [[nodiscard]] std::size_t size_of(int component_type) const;
  [[nodiscard]] const unsigned char* find_sparse(std::size_t element) const;
  [[noreturn]] void fail(std::string cause) const { document_.fail("accessors", index_, std::move(cause)); }

  const GltfDocument& document_;
  int index_;
  const tinygltf::Accessor& accessor_;
  std::size_t width_;
  std::size_t component_size_;
  Strided dense_;
  Strided sparse_indices_;
  Strided sparse_values_;
};

}  // namespace partita
