// What the commands for one step of a Quake compile share with the one for all.
#pragma once

#include "command.h"
#include "partita/quake_compile.h"

namespace partita::cli {

/// Scripts hand every tool the same name, with any extension or none.
[[nodiscard]] std::filesystem::path compiled_file_called(const std::filesystem::path& name);

class LightArguments {
 public:
  void declare(Arguments arguments);
  [[nodiscard]] quake::LightOptions options(bool is_draft, const Context& context) const;

 private:
  quake::LightOptions options_;
  std::optional<std::uint32_t> blur_;
  bool is_soft_ = false;
};

void tell_qbsp(const std::filesystem::path& map, const std::filesystem::path& level, const quake::QbspResult& result,
               Report& report);
void tell_light(const std::filesystem::path& level, const quake::LightResult& result, Report& report);

}  // namespace partita::cli
