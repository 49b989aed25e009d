// Running the same work on each instruction set that this machine has.
#pragma once

#include <hwy/targets.h>

namespace partita::test {

/// Calls `work(name of the target)`.
template <class Work>
void for_each_simd_target(Work work) {
  struct Restore {
    ~Restore() { choose(0); }
    static void choose(std::int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    }
  } const restore;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    Restore::choose(target);
    work(hwy::TargetName(target));
  }
}

}  // namespace partita::test
