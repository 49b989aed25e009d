// Booleans of solids and of outlines.
#include "call.h"
#include "partita/outlines.h"

namespace partita::python {
namespace {

py::object made_solid(const Call& call, const std::function<Solid(const Context&)>& make) {
  Solid solid;
  call.run([&](const Context& context) { solid = make(context); });
  return py::cast(std::move(solid));
}

Outlines outlines_from(const Call& call) {
  Outlines outlines;
  for (const Call& loop : call.parts("outlines")) outlines.push_back(loop.copy<Vec2>("points"));
  return outlines;
}

py::object made_outlines(const Call& call, const std::function<Outlines()>& make) {
  Outlines outlines;
  call.run([&](const Context& /*context*/) { outlines = make(); });
  py::list loops;
  for (const std::vector<Vec2>& loop : outlines) loops.append(bytes_object(std::as_bytes(std::span(loop))));
  return {std::move(loops)};
}

py::object call_box(const Call& call) {
  return py::cast(Solid::box(call.record<Vec3>("low"), call.record<Vec3>("high")));
}

py::object call_sphere(const Call& call) {
  return made_solid(call, [radius = call.number("radius"), segments = call.count("segments")](
                              const Context& /*context*/) { return Solid::sphere(radius, segments); });
}

py::object call_cylinder(const Call& call) {
  return py::cast(Solid::cylinder(call.number("radius"), call.number("height"), call.count("segments")));
}

py::object call_extrusion(const Call& call) {
  return made_solid(call, [outlines = outlines_from(call), height = call.number("height")](const Context& /*context*/) {
    return Solid::extrusion(outlines, height);
  });
}

py::object call_combine(const Call& call) {
  std::list<Mesh> meshes;
  std::vector<Operand> operands;
  for (const Call& operand : call.parts("operands")) {
    if (operand.has("mesh")) {
      operands.push_back({meshes.emplace_back(operand.mesh("mesh"))});
    } else {
      const auto& solid = operand.object<Solid>("solid");
      operands.push_back({solid.mesh(), {}, !solid.is_bounded()});
    }
  }
  const auto operation = call.choice<Operation>("operation");
  const CsgOptions options{.triangles = call.flag("triangles")};
  return made_solid(call, [&](const Context& context) { return combine(operation, operands, options, context); });
}

py::object call_complement(const Call& call) {
  return made_solid(call, [solid = call.object<Solid>("solid")](const Context& /*context*/) { return ~solid; });
}

py::object call_rotation(const Call& call) {
  const Transform turn = Transform::rotation(call.record<Vec3>("axis"), call.number("degrees"));
  return bytes_object(std::as_bytes(std::span(&turn, 1)));
}

py::object call_transformed(const Call& call) {
  return made_solid(call, [solid = call.object<Solid>("solid"), by = call.record<Transform>("columns")](
                              const Context& /*context*/) { return solid.transformed(by); });
}

py::object call_solid_mesh(const Call& call) { return mesh_object(call.object<Solid>("solid").mesh()); }

py::object call_solid_info(const Call& call) {
  const auto& solid = call.object<Solid>("solid");
  return Fields()
      .count("faces", solid.mesh().face_count())
      .number("volume", solid.volume())
      .number("area", solid.area())
      .array("sources", solid.sources())
      .done();
}

py::object call_write_solid(const Call& call) {
  call.run([path = call.path("path"), solid = call.object<Solid>("solid")](const Context& context) {
    write_solid(path, solid, context);
  });
  return py::none();
}

py::object call_section(const Call& call) {
  return made_outlines(call, [solid = call.object<Solid>("solid"), plane = call.record<SectionPlane>("plane")] {
    return section(solid, plane);
  });
}

py::object call_combine_outlines(const Call& call) {
  std::vector<Outlines> operands;
  for (const Call& operand : call.parts("operands")) operands.push_back(outlines_from(operand));
  return made_outlines(call,
                       [&, operation = call.choice<Operation>("operation")] { return combine(operation, operands); });
}

}  // namespace

std::vector<Function> solid_functions() {
  return {{"box", call_box},
          {"sphere", call_sphere},
          {"cylinder", call_cylinder},
          {"extrusion", call_extrusion},
          {"combine", call_combine},
          {"complement", call_complement},
          {"rotation", call_rotation},
          {"transformed", call_transformed},
          {"solid_mesh", call_solid_mesh},
          {"solid_info", call_solid_info},
          {"write_solid", call_write_solid},
          {"section", call_section},
          {"combine_outlines", call_combine_outlines}};
}

}  // namespace partita::python
