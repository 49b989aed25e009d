// Reading the keys that matter to light. As in ericw-tools, letter case and a leading underscore make no difference.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>

#include "formats/quake/map.h"
#include "light/scene.h"
#include "partita/context.h"

namespace partita::quake {

/// Says what is wrong with entities, and where they are.
class Complaints {
 public:
  Complaints(const std::filesystem::path& level, const Context& context) : level_(level), context_(context) {}

  void about(const Entity& entity, std::string_view cause);
  /// Only for the first that has this `topic`.
  void once_about(const Entity& entity, const std::string& topic, std::string_view cause);
  void about_place(Vec3 place, std::string_view cause);
  /// Once for each key that ericw-tools knows and this does not honour.
  void about_unknown_keys(const Entity& entity);

 private:
  const std::filesystem::path& level_;
  const Context& context_;
  std::set<std::string> said_;
};

/// A value that cannot be read gets a warning, and counts as absent.
class LightKeys {
 public:
  /// Names have no underscore before them. The last pair that has any of them counts.
  using Names = std::initializer_list<std::string_view>;

  LightKeys(const Entity& entity, Complaints& complaints) : entity_(entity), complaints_(complaints) {}

  [[nodiscard]] std::string_view text(Names names) const;
  [[nodiscard]] std::vector<double> numbers(Names names) const;
  [[nodiscard]] std::optional<double> number(Names names) const;
  [[nodiscard]] double number(Names names, double usual) const { return number(names).value_or(usual); }
  /// On for a positive number, and off for 0 or -1.
  [[nodiscard]] bool is_on(Names names, bool usual = false) const { return number(names, usual ? 1 : 0) > 0; }
  [[nodiscard]] std::uint32_t mask(Names names, std::uint32_t usual = 1) const;
  /// As the game reads it. Nothing, after a warning, if it is absurdly far.
  [[nodiscard]] std::optional<Vec3> origin() const;
  /// From 0 to 1, whether it was written so or from 0 to 255.
  [[nodiscard]] std::optional<lighting::Rgb> color(Names names) const;
  /// From a yaw and a pitch in degrees.
  [[nodiscard]] std::optional<Vec3> direction(Names names) const;

  [[nodiscard]] const Entity& entity() const { return entity_; }
  void complain(std::string_view cause) const { complaints_.about(entity_, cause); }

 private:
  [[nodiscard]] const KeyValue* find(Names names) const;
  void complain_of(Names names, std::string_view wanted) const;

  const Entity& entity_;
  Complaints& complaints_;
};

inline constexpr lighting::Rgb kWhite{1, 1, 1};
inline constexpr double kDegree = 0.017453292519943295;

}  // namespace partita::quake
