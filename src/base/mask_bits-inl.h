// A mask as a number, compiled once for each instruction set.
#if defined(PARTITA_BASE_MASK_BITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PARTITA_BASE_MASK_BITS_INL_H
#undef PARTITA_BASE_MASK_BITS_INL_H
#else
#define PARTITA_BASE_MASK_BITS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

/// A bit for each of at most 32 lanes. With an array of bytes, GCC would go through memory and stall.
template <class Tag, class Mask>
HWY_INLINE std::uint32_t bits_of_mask(Tag tag, Mask mask) {
  std::uint64_t bits = 0;
  hwy::HWY_NAMESPACE::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::uint32_t>(bits);
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
