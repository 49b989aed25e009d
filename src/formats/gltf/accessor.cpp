#include "formats/gltf/accessor.h"

#include <fmt/format.h>

#include "formats/binary.h"

namespace partita {
namespace {

// A sparse accessor with no view is zeros wherever it gives no value, so nothing else bounds its size.
constexpr std::size_t kFreeZeros = 65536;

std::size_t bytes_in(const GltfDocument& document) {
  std::size_t total = 0;
  for (const Bytes& buffer : document.buffers) total += buffer.size();
  return total;
}

template <class T>
double load_whole(const unsigned char* at, bool normalized) {
  const double value = load<T>(at);
  return normalized ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

double load_component(const unsigned char* at, int type, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return load_whole<std::int8_t>(at, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return load_whole<std::uint8_t>(at, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return load_whole<std::int16_t>(at, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return load_whole<std::uint16_t>(at, normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return load<float>(at);
    default:
      return load_whole<std::uint32_t>(at, normalized);
  }
}

}  // namespace

GltfAccessor::GltfAccessor(const GltfDocument& document, int index, std::size_t least_width)
    : document_(document),
      index_(index),
      accessor_(document.item(document.model.accessors, "accessors", index)),
      width_(static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor_.type)))),
      component_size_(size_of(accessor_.componentType)) {
  if (width_ < least_width || width_ > 4) fail("its type does not fit its use");
  const std::size_t element_size = width_ * component_size_;
  if (accessor_.bufferView != -1) {
    dense_ = locate(accessor_.bufferView, accessor_.byteOffset, size(), element_size);
  } else if (!accessor_.sparse.isSparse) {
    fail("has no data");
  } else if (size() > kFreeZeros + bytes_in(document)) {
    fail(fmt::format("its {} elements are far more than the file holds", size()));
  }
  if (const auto& sparse = accessor_.sparse; sparse.isSparse) {
    const auto count = static_cast<std::size_t>(sparse.count);
    sparse_indices_ = locate(sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count,
                             size_of(sparse.indices.componentType));
    sparse_values_ =
        locate(sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, element_size);
  }
}

GltfAccessor::Element GltfAccessor::at(std::size_t element) const {
  if (element >= size()) fail(fmt::format("there is no element {}: it has {}, counted from 0", element, size()));
  const unsigned char* start = accessor_.sparse.isSparse ? find_sparse(element) : nullptr;
  if (start == nullptr && dense_.start != nullptr) start = dense_.start + element * dense_.stride;

  Element result{1, 1, 1, 1};
  for (std::size_t i = 0; i < width_; ++i) {
    result[i] = start == nullptr
                    ? 0
                    : load_component(start + i * component_size_, accessor_.componentType, accessor_.normalized);
    if (!std::isfinite(result[i])) fail(fmt::format("element {} is not a finite number", element));
  }
  return result;
}

GltfAccessor::Strided GltfAccessor::locate(int view, std::size_t offset, std::size_t count,
                                           std::size_t element_size) const {
  const std::span<const unsigned char> bytes = document_.view_bytes(view);
  const std::size_t given = document_.model.bufferViews[static_cast<std::size_t>(view)].byteStride;
  const std::size_t stride = given == 0 ? element_size : given;
  if (count == 0) return {};
  if (offset > bytes.size() || element_size > bytes.size() - offset ||
      count - 1 > (bytes.size() - offset - element_size) / stride) {
    fail(fmt::format("its {} elements do not fit in the {} bytes of its view", count, bytes.size()));
  }
  return {bytes.data() + offset, stride};
}

std::size_t GltfAccessor::size_of(int component_type) const {
  const int size = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(component_type));
  if (size < 1 || size > 4) fail(fmt::format("{} is not a component type", component_type));
  return static_cast<std::size_t>(size);
}

// The format has the indices in rising order.
const unsigned char* GltfAccessor::find_sparse(std::size_t element) const {
  std::size_t low = 0;
  auto high = static_cast<std::size_t>(accessor_.sparse.count);
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const double index = load_component(sparse_indices_.start + middle * sparse_indices_.stride,
                                        accessor_.sparse.indices.componentType, false);
    if (index == static_cast<double>(element)) return sparse_values_.start + middle * sparse_values_.stride;
    if (index < static_cast<double>(element)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nullptr;
}

}  // namespace partita
