// Time and memory for each face, at the usual size and at ten times that.
#include "geom/mesh_box.h"
#include "partita/build.h"
#include "partita/mesh_files.h"
#include "support/bench.h"
#include "support/process.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

/// In two rows, each a little out of line, so that no plane serves two of them.
Mesh ten_copies(const Mesh& mesh) {
  const Vec3 size = box_of(mesh).size();
  Mesh copies;
  for (int row = 0; row < 2; ++row) {
    for (int column = 0; column < 5; ++column) {
      const double skew = 0.003 * (5 * row + column);
      const Vec3 shift{size.x * (1.05 * row + skew), size.y * skew, size.z * (1.05 * column + skew)};
      const auto first = static_cast<std::uint32_t>(copies.positions.size());
      for (const Vec3& position : mesh.positions) copies.positions.push_back(position + shift);
      for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        for (const std::uint32_t corner : mesh.face(face)) copies.corners.push_back(first + corner);
        copies.end_face();
      }
    }
  }
  return copies;
}

/// Of the whole `partita build` process. GNU time starts it afresh, so none of this program's memory is counted.
double peak_bytes(const Mesh& mesh, TreeKind kind) {
  const test::ScratchFolder folder;
  write_mesh(folder / "in.obj", mesh);
  const test::Outcome outcome =
      test::run_program({"time", "--format=%M", PARTITA_PROGRAM, "build", folder / "in.obj", "-o", folder / "out.pbsp",
                         "--tree", std::string(name_of(kind)), "--quiet"});
  return 1024 * std::stod(outcome.err);
}

}  // namespace

void bench_scaling() {
  const Table table("Growth", {"model", "  faces", "1 thread, ns a face", "against 1x", "peak bytes a face", "depth"});
  const auto compare = [&](const std::string& name, const Mesh& usual, const Mesh& large,
                           TreeKind kind = TreeKind::kNode) {
    double usual_time = 0;
    for (const Mesh* mesh : {&usual, &large}) {
      const auto faces = static_cast<double>(mesh->face_count());
      std::uint32_t depth = 0;
      const double time =
          1e6 * milliseconds_for([&] { depth = build_tree(*mesh, {.kind = kind}, kOneThread).info.depth; }) / faces;
      if (mesh == &usual) usual_time = time;
      table.row({name + (mesh == &usual ? "" : ", 10x"), std::to_string(mesh->face_count()), brief(time),
                 brief(time / usual_time), brief(peak_bytes(*mesh, kind) / faces), std::to_string(depth)});
    }
  };
  for (const test::CorpusModel& model : {test::kCorpus[0], test::kCorpus[1]}) {
    compare(std::string(model.name), mesh_of(model), ten_copies(mesh_of(model)));
  }
  compare("rippled ring", test::rippled_ring(316), test::rippled_ring(1000));
  compare("turned cube, solid", triangulate(test::turned_cube(130)), triangulate(test::turned_cube(411)),
          TreeKind::kSolidNode);
}

}  // namespace partita::bench
