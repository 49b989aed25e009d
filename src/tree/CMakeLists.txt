target_sources(
  partita
  PRIVATE attributes.cpp
          bounds.cpp
          build.cpp
          build_options.cpp
          flatten.cpp
          kind_rules.cpp
          map2d.cpp
          object_gaps.cpp
          optimal_chooser.cpp
          scoring_chooser.cpp
          separators.cpp
          snapped_input.cpp
          solidity.cpp
          split_cost.cpp
          tree.cpp
          tuned_chooser.cpp)
