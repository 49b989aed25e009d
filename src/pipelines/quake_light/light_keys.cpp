#include "pipelines/quake_light/light_keys.h"

#include <fmt/format.h>

#include <charconv>

#include "formats/quake/face_keys.h"
#include "partita/error.h"
#include "pipelines/quake/entities.h"
#include "pipelines/quake_light/known_keys.h"

namespace partita::quake {
namespace {

constexpr double kLargestValue = 1e9;

lighting::Rgb color_from(Vec3 written) {
  return (std::max({written.x, written.y, written.z}) <= 1 ? written : written * (1.0 / 255)).as<float>();
}

}  // namespace

void Complaints::about(const Entity& entity, std::string_view cause) {
  const Vec3 at = vector_of(entity, "origin");
  std::string who(entity.value_of("classname").empty() ? "a group of brushes" : entity.value_of("classname"));
  if (!entity.value_of("model").empty()) who += fmt::format(" {}", entity.value_of("model"));
  if (!entity.value_of("origin").empty()) who += fmt::format(" at ({:g} {:g} {:g})", at.x, at.y, at.z);
  if (const std::string message = located_message(level_, who, cause); said_.insert(message).second)
    context_.warn(message);
}

void Complaints::once_about(const Entity& entity, const std::string& topic, std::string_view cause) {
  if (said_.insert(topic).second) about(entity, cause);
}

void Complaints::about_place(Vec3 place, std::string_view cause) {
  context_.warn(located_message(level_, fmt::format("near ({:.0f} {:.0f} {:.0f})", place.x, place.y, place.z), cause));
}

void Complaints::about_unknown_keys(const Entity& entity) {
  const bool is_light = class_starts_with(entity, "light");
  for (const KeyValue& pair : entity.pairs) {
    if (is_unhonoured(pair, is_light))
      once_about(entity, light_key_name(pair.key), fmt::format(R"("{}" is not honoured, here or elsewhere)", pair.key));
  }
}

const KeyValue* LightKeys::find(Names names) const {
  for (auto pair = entity_.pairs.rbegin(); pair != entity_.pairs.rend(); ++pair) {
    if (!pair->value.empty() && std::ranges::find(names, light_key_name(pair->key)) != names.end()) return &*pair;
  }
  return nullptr;
}

void LightKeys::complain_of(Names names, std::string_view wanted) const {
  if (const KeyValue* pair = find(names))
    complain(fmt::format(R"("{}" is "{}", which is not {}, so it is passed over)", pair->key, pair->value, wanted));
}

std::string_view LightKeys::text(Names names) const {
  const KeyValue* pair = find(names);
  return pair == nullptr ? std::string_view() : pair->value;
}

std::vector<double> LightKeys::numbers(Names names) const {
  std::vector<double> all;
  const std::string_view value = text(names);
  for (std::size_t at = 0; (at = value.find_first_not_of(" \t+", at)) != std::string_view::npos;) {
    const auto [end, error] = std::from_chars(value.data() + at, value.data() + value.size(), all.emplace_back());
    at = static_cast<std::size_t>(end - value.data());
    const bool ends_well = at == value.size() || value[at] == ' ' || value[at] == '\t';
    if (error != std::errc() || !ends_well || !(std::abs(all.back()) <= kLargestValue)) return {};
  }
  return all;
}

std::optional<double> LightKeys::number(Names names) const {
  if (const std::vector<double> all = numbers(names); !all.empty()) return all[0];
  complain_of(names, "a number");
  return std::nullopt;
}

std::uint32_t LightKeys::mask(Names names, std::uint32_t usual) const {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(number(names, usual)));
}

std::optional<Vec3> LightKeys::origin() const {
  const Vec3 at = vector_of(entity_, "origin");
  if (std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= kLargestValue) return at;
  complain("it is over 1e9 units away, so it is passed over");
  return std::nullopt;
}

std::optional<lighting::Rgb> LightKeys::color(Names names) const {
  const std::vector<double> all = numbers(names);
  if (all.size() >= 3 && std::min({all[0], all[1], all[2]}) >= 0) return color_from({all[0], all[1], all[2]});
  complain_of(names, "three numbers from 0 to 255");
  return std::nullopt;
}

std::optional<Vec3> LightKeys::direction(Names names) const {
  std::vector<double> all = numbers(names);
  if (all.empty()) {
    complain_of(names, "a yaw and a pitch");
    return std::nullopt;
  }
  all.resize(2);
  const double yaw = all[0] * kDegree;
  const double pitch = all[1] * kDegree;
  return Vec3{std::cos(yaw) * std::cos(pitch), std::sin(yaw) * std::cos(pitch), std::sin(pitch)};
}

}  // namespace partita::quake
