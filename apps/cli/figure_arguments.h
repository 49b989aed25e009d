// What `render` needs for a vector picture, beyond its camera and size.
#pragma once

#include "arguments.h"
#include "partita/figure.h"
#include "partita/source.h"

namespace partita::cli {

class FigureArguments {
 public:
  void declare(Arguments arguments);

  /// The faces of a level or a saved 3D tree. A texture gives its material its mean colour.
  [[nodiscard]] Figure figure_of(const Source& source, std::span<const Texture> textures) const;
  /// `path` is where the figure came from, for errors.
  [[nodiscard]] VectorPicture draw(Figure figure, const std::filesystem::path& path, const RenderOptions& view,
                                   const Context& context) const;

 private:
  FigureOptions options_;
  std::optional<double> line_width_;
  double point_size_ = Marker{}.diameter;
  double font_size_ = Label{}.size;
  std::vector<Label> labels_;
};

}  // namespace partita::cli
