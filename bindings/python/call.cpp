#include "call.h"

#include <chrono>
#include <memory>
#include <optional>
#include <thread>

#include "base/paths.h"
#include "partita/error.h"

namespace partita::python {
namespace {

constexpr auto kSignalInterval = std::chrono::milliseconds(50);

/// Lets go of the GIL for its lifetime.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  ~WithoutGil() { take_back(); }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  /// Whether a signal's handler raised an exception.
  bool is_interrupted() {
    take_back();
    const bool has_raised = PyErr_CheckSignals() != 0;
    state_ = PyEval_SaveThread();
    return has_raised;
  }

 private:
  /// Once Python is exiting, it ends a daemon thread that asks by unwinding its stack, which would abort the process
  /// here. The thread waits for the exit instead, as from Python 3.14 on.
  [[gnu::noinline]] void take_back() const {
    const auto wait_for_ever = [](PyThreadState* /*state*/) {
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    };
    std::unique_ptr<PyThreadState, decltype(wait_for_ever)> if_unwound(state_);
    PyEval_RestoreThread(state_);
    static_cast<void>(if_unwound.release());
  }

  PyThreadState* state_;
};

[[noreturn]] void refuse(const char* name, const py::handle& value, const char* wanted) {
  const std::string message = std::string(name) + ": expected " + wanted + ", not " + std::string(py::repr(value));
  if (PyNumber_Check(value.ptr()) != 0) throw Error(message);
  throw py::type_error(message);
}

template <class T>
T converted(const char* name, const py::handle& value, const char* wanted) try {
  return value.cast<T>();
} catch (const py::cast_error&) {
  refuse(name, value, wanted);
}

std::string utf8_of(const char* name, const py::handle& value) {
  if (!py::isinstance<py::str>(value)) refuse(name, value, "a string");
  return py::bytes(value.attr("encode")("utf-8", "replace"));
}

}  // namespace

bool Call::has(const char* name) const { return values_.contains(name) && !at(name).is_none(); }
bool Call::flag(const char* name) const { return converted<bool>(name, at(name), "True or False"); }
std::string Call::text(const char* name) const { return utf8_of(name, at(name)); }
std::filesystem::path Call::path(const char* name) const { return path_from(at(name)); }

double Call::number(const char* name) const {
  const auto value = converted<double>(name, at(name), "a number");
  if (!std::isfinite(value)) refuse(name, at(name), "a finite number");
  return value;
}

std::uint32_t Call::count(const char* name) const {
  constexpr const char* kWanted = "an integer from 0 to 4294967295";
  if (PyIndex_Check(at(name).ptr()) == 0) refuse(name, at(name), kWanted);
  return converted<std::uint32_t>(name, at(name), kWanted);
}

std::vector<std::string> Call::texts(const char* name) const {
  if (py::isinstance<py::str>(at(name))) return {text(name)};
  std::vector<std::string> values;
  for (const py::handle value : at(name)) values.push_back(utf8_of(name, value));
  return values;
}

std::vector<Call> Call::parts(const char* name) const {
  std::vector<Call> values;
  for (const py::handle value : at(name)) values.emplace_back(py::reinterpret_borrow<py::object>(value));
  return values;
}

std::span<std::byte> Call::bytes_of(const char* name, std::size_t item_size, bool writable) const {
  if (!has(name)) return {};
  const py::buffer_info& buffer = buffers_.emplace_back(py::buffer(at(name)).request(writable));
  const auto size = static_cast<std::size_t>(buffer.size * buffer.itemsize);
  if (size % item_size != 0 || PyBuffer_IsContiguous(buffer.view(), 'C') == 0) {
    throw py::type_error(std::string(name) + ": the array is not laid out as the library needs");
  }
  return {static_cast<std::byte*>(buffer.ptr), size};
}

Mesh Call::mesh(const char* name) const {
  const Call from = part(name);
  Mesh mesh{from.copy<Vec3>("positions"),
            from.copy<std::uint32_t>("corners"),
            from.copy<std::uint32_t>("face_starts"),
            from.copy<Vec3f>("normals"),
            from.copy<Vec2f>("texcoords"),
            from.copy<Color>("colors"),
            from.copy<std::uint32_t>("face_materials"),
            from.copy<std::uint32_t>("face_objects"),
            {},
            from.texts("objects"),
            from.copy<Light>("lights")};
  for (const Call& material : from.parts("materials")) {
    mesh.materials.push_back({material.text("name"), material.record<Color>("color"),
                              material.record<Vec3f>("emissive"), material.text("texture"),
                              material.flag("double_sided"), material.choice<AlphaMode>("alpha_mode"),
                              static_cast<float>(material.number("alpha_cutoff"))});
  }
  validate(mesh);
  return mesh;
}

void Call::run(const std::function<void(const Context&)>& work) const {
  std::vector<std::string> warnings;
  bool interrupted = false;
  std::optional<WithoutGil> released;
  auto next_look = std::chrono::steady_clock::now() + kSignalInterval;
  const auto on_progress = [&, caller = std::this_thread::get_id()](std::string_view /*stage*/, double /*done*/) {
    if (!interrupted && std::this_thread::get_id() == caller && std::chrono::steady_clock::now() >= next_look) {
      interrupted = released && released->is_interrupted();
      next_look = std::chrono::steady_clock::now() + kSignalInterval;
    }
    return !interrupted;
  };
  const Context context{has("threads") ? count("threads") : 0,
                        [&](std::string_view message) { warnings.emplace_back(message); }, on_progress};
  try {
    released.emplace();
    work(context);
  } catch (...) {
    if (!interrupted) throw;
  }
  released.reset();
  if (interrupted) throw py::error_already_set();
  for (const std::string& warning : warnings) py::module_::import("partita._errors").attr("warn")(text_object(warning));
}

Fields& Fields::object(const char* name, const py::object& value) {
  values_[name] = value;
  return *this;
}

Fields& Fields::text(const char* name, std::string_view value) { return object(name, text_object(value)); }
Fields& Fields::bytes(const char* name, std::span<const std::byte> values) {
  return object(name, bytes_object(values));
}

Fields& Fields::texts(const char* name, std::span<const std::string> values) {
  py::list list;
  for (const std::string& value : values) list.append(text_object(value));
  return object(name, list);
}

py::object text_object(std::string_view text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

py::object bytes_object(std::span<const std::byte> bytes) {
  return py::bytearray(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

py::object mesh_object(const Mesh& mesh) {
  py::list materials;
  for (const Material& material : mesh.materials) {
    materials.append(Fields()
                         .text("name", material.name)
                         .record("color", material.color)
                         .record("emissive", material.emissive)
                         .text("texture", material.texture)
                         .flag("double_sided", material.double_sided)
                         .count("alpha_mode", static_cast<std::uint32_t>(material.alpha_mode))
                         .number("alpha_cutoff", material.alpha_cutoff)
                         .done());
  }
  return Fields()
      .array("positions", mesh.positions)
      .array("corners", mesh.corners)
      .array("face_starts", mesh.face_starts)
      .array("normals", mesh.normals)
      .array("texcoords", mesh.texcoords)
      .array("colors", mesh.colors)
      .array("face_materials", mesh.face_materials)
      .array("face_objects", mesh.face_objects)
      .object("materials", materials)
      .texts("objects", mesh.objects)
      .array("lights", mesh.lights)
      .done();
}

std::filesystem::path path_from(const py::handle& value) {
  const std::string bytes = py::bytes(py::module_::import("os").attr("fsencode")(value));
  if (bytes.find('\0') != std::string::npos) throw Error("a path cannot hold a null character");
  return from_utf8(bytes);
}

}  // namespace partita::python
