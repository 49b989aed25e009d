// The peer for vector pictures: gl2ps_render IN OUT.svg SIDE FOV EYE_X EYE_Y EYE_Z TARGET_X TARGET_Y TARGET_Z.
// It draws the triangles of an OBJ file, flat shaded, through OSMesa's feedback buffer.
#include <GL/osmesa.h>
#include <fast_float/fast_float.h>
#include <gl2ps.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "partita/runtime/math.h"

namespace {

using partita::Vec3;

/// Only what the corpus has, so that the program need not load the libraries that partita does.
std::vector<Vec3> read_triangles(const char* path) {
  std::vector<Vec3> positions;
  std::vector<Vec3> corners;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("v ") && !line.starts_with("f ")) continue;
    Vec3 numbers;
    const char* at = line.data() + 1;
    for (int i = 0; i < 3; ++i) at = fast_float::from_chars(at + 1, line.data() + line.size(), numbers[i]).ptr;
    if (line[0] == 'v') positions.push_back(numbers);
    for (int i = 0; i < 3 && line[0] == 'f'; ++i)
      corners.push_back(positions.at(static_cast<std::size_t>(numbers[i]) - 1));
  }
  return corners;
}

void set_camera(Vec3 eye, Vec3 target, double field_of_view, const partita::Box& box) {
  const double farthest = length(box.center() - eye) + length(box.size());
  const double nearest = farthest / 1000;
  const double half = nearest * std::tan(field_of_view * std::acos(-1.0) / 360);
  glMatrixMode(GL_PROJECTION);
  glFrustum(-half, half, -half, half, nearest, farthest);
  const Vec3 back = normalized(eye - target);
  const Vec3 right = normalized(cross({0, 1, 0}, back));
  const Vec3 up = cross(back, right);
  const std::array<double, 16> turn{right.x, up.x, back.x, 0, right.y, up.y, back.y, 0,
                                    right.z, up.z, back.z, 0, 0,       0,    0,      1};
  glMatrixMode(GL_MODELVIEW);
  glLoadMatrixd(turn.data());
  glTranslated(-eye.x, -eye.y, -eye.z);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 11) return 2;
  const auto number = [&](int index) { return std::stod(argv[index]); };
  const std::vector<Vec3> corners = read_triangles(argv[1]);
  partita::Box box;
  for (const Vec3& corner : corners) box.add(corner);
  const int side = std::stoi(argv[3]);
  std::vector<unsigned char> pixels(std::size_t{4} * side * side);
  if (OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, nullptr), pixels.data(), GL_UNSIGNED_BYTE, side, side) == 0)
    return 1;
  set_camera({number(5), number(6), number(7)}, {number(8), number(9), number(10)}, number(4), box);

  std::FILE* const file = std::fopen(argv[2], "wb");
  if (file == nullptr) return 1;
  std::array<GLint, 4> viewport{0, 0, side, side};
  // Enough that the page is drawn only once.
  const auto feedback_size = static_cast<GLint>(16 * corners.size() + 1024);
  gl2psBeginPage("", "", viewport.data(), GL2PS_SVG, GL2PS_BSP_SORT, GL2PS_BEST_ROOT | GL2PS_SILENT, GL_RGBA, 0,
                 nullptr, 0, 0, 0, feedback_size, file, argv[2]);
  glBegin(GL_TRIANGLES);
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec3 normal = normalized(cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]));
    const double grey = 0.3 + 0.6 * std::abs(dot(normal, {0.48, 0.8, 0.36}));
    glColor3d(grey, grey, grey);
    for (std::size_t k = i; k < i + 3; ++k) glVertex3d(corners[k].x, corners[k].y, corners[k].z);
  }
  glEnd();
  const GLint outcome = gl2psEndPage();
  return std::fclose(file) == 0 && outcome == GL2PS_SUCCESS ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
