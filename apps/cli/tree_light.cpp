#include "tree_light.h"

#include <fmt/format.h>

#include "base/paths.h"

namespace partita::cli {

void LightmapArguments::declare(Arguments arguments) {
  const auto amount = [&](const char* name, auto& value, double least, const char* help) {
    const auto set = [&value, least](const std::string& text) {
      const double number = parse_numbers(text, 1, 1)[0];
      if (number < least || number > 1e12) throw UsageError(fmt::format("use {:g} to 1e12", least));
      value = number;
    };
    arguments.option(name, "N", set, help);
  };
  amount("--luxel-size", options_.luxel_size, 1e-12, "The distance between luxels; by default it suits the model");
  arguments.number("--bounces", options_.bounces, 0, 100, "How often light bounces; 3 by default");
  amount("--exposure", options_.exposure, 1e-12, "Multiply all light by this; by default it suits the result");
  amount("--sun", options_.sun, 0, "The sun's brightness; 1 by default, or 0 if the model has lights");
  amount("--sky", options_.sky, 0, "The sky's; 0.35, or 0 if it has lights");
  amount("--ambient", options_.ambient, 0, "That of light that reaches everywhere; 0.35, or 0 if it has lights");
  arguments.point("--towards-sun", towards_sun_, "The direction of the sun");
}

LightmapOptions LightmapArguments::options(bool is_draft) const {
  LightmapOptions options = options_;
  options.towards_sun = towards_sun_.in(3);
  if (options.towards_sun == Vec3{}) throw UsageError("--towards-sun needs a direction, not 0,0,0");
  options.draft = is_draft;
  return options;
}

void tell_atlas(const std::filesystem::path& file, const LightmapInfo& atlas, Report& report) {
  if (atlas.width == 0) return;
  report.count("atlas_width", atlas.width);
  report.count("atlas_height", atlas.height);
  report.set("luxel_size", double{atlas.luxel_size});
  report.say(fmt::format("lit {}: an atlas of {}x{} luxels, {:.3g} apart", to_utf8(file), atlas.width, atlas.height,
                         atlas.luxel_size));
}

}  // namespace partita::cli
