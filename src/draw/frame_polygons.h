// The faces of a scene's frame, for the rasteriser.
#pragma once

#include "draw/polygons.h"
#include "partita/scene.h"

namespace partita::draw {

/// The fixed fragments and then the moving ones, in the world's coordinates.
class FramePolygons final : public Polygons {
 public:
  /// It takes the textures and the fixed tree's lightmaps, if the options ask for them.
  FramePolygons(const SceneFrame& frame, const RenderOptions& options);
  FramePolygons(const FramePolygons&) = delete;
  FramePolygons& operator=(const FramePolygons&) = delete;

  [[nodiscard]] std::uint32_t size() const override { return fixed_.polygons.size() + moving_.polygons.size(); }
  [[nodiscard]] Box box() const override;
  void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const override;
  [[nodiscard]] Vec3 normal(std::uint32_t index) const override;

  /// Not for an overlay.
  [[nodiscard]] std::uint32_t index_of(Drawn drawn) const {
    return drawn.index + (drawn.kind == Drawn::Kind::kMoving ? fixed_.polygons.size() : 0);
  }

 private:
  /// A tree whose normals and charts, but not its vertices, are in the world's coordinates.
  struct Layer {
    Layer(const TreeView& source, const Transform& transform);

    TreeView tree;
    TreePolygons polygons{tree};
    std::vector<Vec3f> normals;
    std::vector<Chart> charts;
  };

  [[nodiscard]] Look own_look(std::uint32_t index) const override;
  /// Makes `index` an index into what it returns.
  [[nodiscard]] const TreePolygons& holder_of(std::uint32_t& index) const;

  Transform transform_;
  Layer fixed_;
  Layer moving_;
};

}  // namespace partita::draw
