// What crosses between Python and C++. The package's Python checks shapes and values, and hands over arrays that are
// contiguous and of the right type; so only the buffer protocol is needed here, and no version of NumPy is built in.
#pragma once

#include <pybind11/pybind11.h>

#include <filesystem>
#include <functional>
#include <list>
#include <optional>

#include "partita/context.h"
#include "partita/mesh.h"

namespace partita::python {

namespace py = pybind11;

/// The keyword arguments of one call, or the fields of one object.
class Call {
 public:
  explicit Call(py::dict values) : values_(std::move(values)) {}

  /// False also for None.
  [[nodiscard]] bool has(const char* name) const;
  [[nodiscard]] py::object at(const char* name) const { return values_[name]; }

  // A value of the wrong type raises an error that names it.
  [[nodiscard]] bool flag(const char* name) const;
  [[nodiscard]] double number(const char* name) const;
  [[nodiscard]] std::uint32_t count(const char* name) const;
  [[nodiscard]] std::string text(const char* name) const;
  [[nodiscard]] std::vector<std::string> texts(const char* name) const;
  [[nodiscard]] std::filesystem::path path(const char* name) const;
  [[nodiscard]] Mesh mesh(const char* name) const;
  [[nodiscard]] Call part(const char* name) const { return Call(at(name)); }
  [[nodiscard]] std::vector<Call> parts(const char* name) const;

  template <class Enum>
  [[nodiscard]] Enum choice(const char* name) const {
    return static_cast<Enum>(count(name));
  }
  template <class T>
  [[nodiscard]] const T& object(const char* name) const {
    return at(name).cast<const T&>();
  }

  /// Empty for None. It lasts as long as the call, and is written to unless T is const.
  template <class T>
  [[nodiscard]] std::span<T> array(const char* name) const {
    const std::span<std::byte> bytes = bytes_of(name, sizeof(T), !std::is_const_v<T>);
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::vector<T> copy(const char* name) const {
    const std::span<const T> values = array<const T>(name);
    return {values.begin(), values.end()};
  }
  template <class T>
  [[nodiscard]] T record(const char* name) const {
    return copy<T>(name).at(0);
  }

  /// Runs `work` without the GIL, on as many threads as "threads" says. Ctrl-C cancels it, and its warnings become
  /// Python's.
  void run(const std::function<void(const Context&)>& work) const;

 private:
  [[nodiscard]] std::span<std::byte> bytes_of(const char* name, std::size_t item_size, bool writable) const;

  py::dict values_;
  mutable std::list<py::buffer_info> buffers_;
};

/// A dict that is filled in one expression.
class Fields {
 public:
  Fields& object(const char* name, const py::object& value);
  Fields& flag(const char* name, bool value) { return object(name, py::bool_(value)); }
  Fields& count(const char* name, std::uint64_t value) { return object(name, py::int_(value)); }
  Fields& number(const char* name, double value) { return object(name, py::float_(value)); }
  Fields& text(const char* name, std::string_view value);
  Fields& texts(const char* name, std::span<const std::string> values);

  template <class Values>
  Fields& array(const char* name, const Values& values) {
    return bytes(name, std::as_bytes(std::span(values)));
  }
  template <class T>
  Fields& record(const char* name, const T& value) {
    return array(name, std::span(&value, 1));
  }

  [[nodiscard]] py::object done() const { return values_; }

 private:
  Fields& bytes(const char* name, std::span<const std::byte> values);

  py::dict values_;
};

/// Bytes that are not UTF-8 are replaced.
[[nodiscard]] py::object text_object(std::string_view text);
[[nodiscard]] py::object bytes_object(std::span<const std::byte> bytes);
[[nodiscard]] py::object mesh_object(const Mesh& mesh);
[[nodiscard]] std::filesystem::path path_from(const py::handle& value);

struct Function {
  const char* name;
  py::object (*body)(const Call& call);
};

std::vector<Function> tree_functions();
std::vector<Function> solid_functions();
std::vector<Function> picture_functions();
std::vector<Function> compiler_functions();

}  // namespace partita::python
