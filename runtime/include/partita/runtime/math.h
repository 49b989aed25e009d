// Vectors, planes and bounds, shared by the runtime and the tools.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace partita {

template <class T>
struct Vector2 {
  T x{}, y{};

  friend constexpr bool operator==(const Vector2&, const Vector2&) = default;
  friend constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vector2 operator*(Vector2 a, T scale) { return {a.x * scale, a.y * scale}; }
};

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  constexpr const T& operator[](int axis) const { return this->*kMembers[static_cast<std::size_t>(axis)]; }
  constexpr T& operator[](int axis) { return this->*kMembers[static_cast<std::size_t>(axis)]; }

  template <class U>
  [[nodiscard]] constexpr Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T scale) { return {a.x * scale, a.y * scale, a.z * scale}; }

 private:
  static constexpr std::array<T Vector3::*, 3> kMembers = {&Vector3::x, &Vector3::y, &Vector3::z};
};

using Vec2 = Vector2<double>;
using Vec2f = Vector2<float>;
using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;

template <class T>
constexpr T dot(Vector2<T> a, Vector2<T> b) {
  return a.x * b.x + a.y * b.y;
}

/// Positive when `b` points to the left of `a`.
template <class T>
constexpr T cross(Vector2<T> a, Vector2<T> b) {
  return a.x * b.y - a.y * b.x;
}

template <class T>
constexpr T dot(Vector3<T> a, Vector3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Vector>
auto length(Vector a) -> decltype(std::sqrt(dot(a, a))) {
  return std::sqrt(dot(a, a));
}

/// A zero vector stays zero.
template <class T>
Vector3<T> normalized(Vector3<T> a) {
  const T size = length(a);
  return size > 0 ? Vector3<T>{a.x / size, a.y / size, a.z / size} : a;
}

template <class T>
bool is_finite(Vector3<T> a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

template <class T>
Vector3<T> absolute(Vector3<T> a) {
  return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}

/// The axis along which `a` is longest; the first of equals.
template <class T>
constexpr int dominant_axis(Vector3<T> a) {
  const T x = std::max(a.x, -a.x);
  const T y = std::max(a.y, -a.y);
  const T z = std::max(a.z, -a.z);
  // With no branch, since rays go any way.
  return static_cast<int>(x < std::max(y, z)) << static_cast<int>(y < z);
}

/// Linear light, each channel from 0 to 1. An alpha of 1 is opaque.
struct Color {
  float r = 1, g = 1, b = 1, a = 1;

  friend constexpr bool operator==(const Color&, const Color&) = default;
};

/// The points where dot(normal, p) + offset is 0. The front is the side that the normal points to.
struct Plane {
  Vec3 normal;
  double offset = 0;

  static constexpr Plane through(Vec3 point, Vec3 normal) { return {normal, -dot(normal, point)}; }

  /// Positive in front. A true distance when the normal has length 1, as in every plane of a tree.
  [[nodiscard]] constexpr double distance(Vec3 point) const { return dot(normal, point) + offset; }
  [[nodiscard]] constexpr Plane flipped() const { return {-normal, -offset}; }

  friend constexpr bool operator==(const Plane&, const Plane&) = default;
};

/// An axis-aligned box. It starts empty.
template <class T>
struct BasicBox {
  static constexpr T kFar = std::numeric_limits<T>::max();

  Vector3<T> min{kFar, kFar, kFar};
  Vector3<T> max{-kFar, -kFar, -kFar};

  [[nodiscard]] constexpr bool empty() const { return min.x > max.x; }
  [[nodiscard]] constexpr Vector3<T> size() const { return empty() ? Vector3<T>{} : max - min; }
  [[nodiscard]] constexpr Vector3<T> center() const {
    return {min.x / 2 + max.x / 2, min.y / 2 + max.y / 2, min.z / 2 + max.z / 2};
  }

  /// Touching counts, in both.
  [[nodiscard]] constexpr bool holds(const BasicBox& box) const {
    return min.x <= box.min.x && min.y <= box.min.y && min.z <= box.min.z && box.max.x <= max.x && box.max.y <= max.y &&
           box.max.z <= max.z;
  }
  [[nodiscard]] constexpr bool meets(const BasicBox& box) const { return holds({box.max, box.min}); }

  [[nodiscard]] constexpr BasicBox grown(T margin) const {
    return {min - Vector3<T>{margin, margin, margin}, max + Vector3<T>{margin, margin, margin}};
  }
  template <class U>
  [[nodiscard]] constexpr BasicBox<U> as() const {
    return {min.template as<U>(), max.template as<U>()};
  }

  constexpr void add(const BasicBox& box) {
    min = {std::min(min.x, box.min.x), std::min(min.y, box.min.y), std::min(min.z, box.min.z)};
    max = {std::max(max.x, box.max.x), std::max(max.y, box.max.y), std::max(max.z, box.max.z)};
  }
  constexpr void add(Vector3<T> point) { add(BasicBox{point, point}); }

  friend constexpr bool operator==(const BasicBox&, const BasicBox&) = default;
};

using Box = BasicBox<double>;
using Boxf = BasicBox<float>;

/// A sphere with a negative radius is empty.
struct Spheref {
  Vec3f center;
  float radius = -1;
};

}  // namespace partita
