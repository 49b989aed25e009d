// The module partita._core. Every function takes keywords only, which _core.pyi lists.
#include "base/paths.h"
#include "call.h"
#include "partita/error.h"
#include "partita/figure.h"
#include "partita/solid.h"
#include "partita/tree.h"

namespace partita::python {
namespace {

void translate_error(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's type.
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const py::object raised = py::module_::import("partita._errors")
                                  .attr("error_of")(text_object(error.what()), py::bytes(to_utf8(error.file())),
                                                    text_object(error.place()), text_object(error.cause()));
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
  }
}

void define_module(py::module_& module) {
  module.attr("version") = PARTITA_VERSION;
  py::register_local_exception_translator(translate_error);
  const py::class_<Tree> tree(module, "Tree", py::module_local());
  const py::class_<Solid> solid(module, "Solid", py::module_local());
  const py::class_<VectorPicture> picture(module, "Picture", py::module_local());
  for (const auto& functions : {tree_functions(), solid_functions(), picture_functions(), compiler_functions()}) {
    for (const Function& function : functions) {
      module.def(function.name, [body = function.body](const py::kwargs& values) { return body(Call(values)); });
    }
  }
}

}  // namespace
}  // namespace partita::python

PYBIND11_MODULE(_core, module) { partita::python::define_module(module); }  // NOLINT
