// Triple buffering: one frame being ranked, one waiting, and one being painted.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "partita/scene.h"

namespace partita::scene {

/// Lives in a `shared_ptr`, and for as long as any of its frames.
class FrameSlots : public std::enable_shared_from_this<FrameSlots> {
 public:
  /// A frame that nobody holds. Its long arrays keep their memory from its last use, and hold anything.
  std::shared_ptr<SceneFrame> take() {
    std::unique_lock lock(mutex_);
    const auto slot = static_cast<std::uint32_t>(std::ranges::find(is_taken_, false) - is_taken_.begin());
    if (slot == kFrameSlots) return std::make_shared<SceneFrame>();
    is_taken_[slot] = true;
    lock.unlock();
    frames_[slot].slot = slot;
    return {&frames_[slot], [slots = shared_from_this()](SceneFrame* frame) { slots->give_back(*frame); }};
  }

 private:
  void give_back(SceneFrame& frame) {
    // A free slot must not keep an old tree alive.
    frame.fixed.reset();
    frame.moving = {};
    const std::lock_guard lock(mutex_);
    is_taken_[frame.slot] = false;
  }

  std::mutex mutex_;
  std::array<bool, kFrameSlots> is_taken_{};
  std::array<SceneFrame, kFrameSlots> frames_;
};

}  // namespace partita::scene
