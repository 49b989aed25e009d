// What the rasteriser draws: numbered convex polygons, from a tree or from a mesh.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "draw/mipmap.h"
#include "draw/projection.h"

namespace partita::draw {

struct Look {
  Color color = Material{}.color;
  Vec3f emissive{};
  bool double_sided = false;
  std::span<const Vec3f> normals{};  ///< Empty, or one a corner.
  std::span<const Color> colors{};   ///< Empty, or one a corner.
  const Mipmap* texture = nullptr;
  const Vec2f* texcoords = nullptr;  ///< With a texture, one a corner.
  const LightmapView* lightmaps = nullptr;
  const Chart* chart = nullptr;  ///< With lightmaps, unless it shows its own colour.
};

class Polygons {
 public:
  virtual ~Polygons() = default;

  [[nodiscard]] virtual std::uint32_t size() const = 0;
  [[nodiscard]] virtual Box box() const = 0;
  /// Replaces `corners` by the polygon's, less `origin`.
  virtual void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const = 0;
  /// Of length 1, or 0 for a polygon of no area.
  [[nodiscard]] virtual Vec3 normal(std::uint32_t index) const = 0;

  /// A hint that these polygons are about to be asked for.
  virtual void prefetch(std::span<const std::uint32_t> /*indices*/) const {}

  [[nodiscard]] Look look(std::uint32_t index) const;
  /// One colour a polygon, in place of materials and vertex colours.
  void set_tints(std::vector<Color> tints) { tints_ = std::move(tints); }
  /// One a material, as in `RenderOptions`.
  void set_textures(std::span<const Texture> textures);
  /// They must be sound, and not empty.
  void set_lightmaps(const LightmapView& lightmaps) { lightmaps_ = &lightmaps; }

 protected:
  /// `source` is a mesh or a tree.
  template <class Source>
  [[nodiscard]] Look look_of(const Source& source, std::uint32_t face, std::uint32_t material, std::size_t first_corner,
                             std::size_t corner_count) const;

 private:
  [[nodiscard]] virtual Look own_look(std::uint32_t index) const = 0;

  std::vector<Color> tints_;
  std::vector<Mipmap> mipmaps_;
  const LightmapView* lightmaps_ = nullptr;
};

/// A tree's fragments.
class TreePolygons final : public Polygons {
 public:
  explicit TreePolygons(const TreeView& tree) : tree_(tree) {}

  [[nodiscard]] std::uint32_t size() const override { return static_cast<std::uint32_t>(tree_.fragments.size()); }
  [[nodiscard]] Box box() const override;
  void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const override;
  [[nodiscard]] Vec3 normal(std::uint32_t index) const override;
  void prefetch(std::span<const std::uint32_t> indices) const override;

 private:
  [[nodiscard]] Look own_look(std::uint32_t index) const override;

  const TreeView& tree_;
};

/// The triangles of a valid mesh's faces, in the faces' order.
class MeshPolygons final : public Polygons {
 public:
  explicit MeshPolygons(const Mesh& mesh);
  MeshPolygons(const MeshPolygons&) = delete;
  MeshPolygons& operator=(const MeshPolygons&) = delete;

  [[nodiscard]] std::uint32_t size() const override { return static_cast<std::uint32_t>(triangles_->face_count()); }
  [[nodiscard]] Box box() const override { return box_; }
  void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const override;
  [[nodiscard]] Vec3 normal(std::uint32_t index) const override;

  [[nodiscard]] std::uint32_t source_face(std::uint32_t index) const {
    return triangles_ == &triangulated_ ? triangulated_.face_objects[index] : index;
  }

 private:
  [[nodiscard]] Look own_look(std::uint32_t index) const override;

  Mesh triangulated_;
  const Mesh* triangles_;
  Box box_;
  double scale_;
};

}  // namespace partita::draw
