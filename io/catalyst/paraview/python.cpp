#include "scree/io/catalyst/paraview/python.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace scree::io::insitu::python {
namespace {

std::filesystem::path plugin_folder() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&plugin_folder), &plugin);
  return std::filesystem::canonical(plugin.dli_fname).parent_path();
}

void add_module_folder(const std::filesystem::path& folder) {
  PyList_Append(PySys_GetObject("path"), take(PyUnicode_DecodeFSDefault(folder.c_str())).get());
}

PyObject* call_back(PyObject* capsule, PyObject* arguments) {
  try {
    (*static_cast<Callback*>(PyCapsule_GetPointer(capsule, nullptr)))(arguments);
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
    return nullptr;
  }
  Py_RETURN_NONE;
}

}  // namespace

void start() {
  if (Py_IsInitialized() == 0) {
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.install_signal_handlers = 0;
    config.configure_c_stdio = 0;
    config.buffered_stdio = 0;
    config.write_bytecode = 0;
    PyConfig_SetBytesString(&config, &config.program_name, SCREE_PYTHON);
    const PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status) != 0) {
      throw std::runtime_error(std::string("cannot start ParaView's Python, " SCREE_PYTHON " (") +
                               (status.err_msg == nullptr ? "no reason given" : status.err_msg) +
                               "). Install it, and unset any PYTHONHOME that belongs to another.");
    }
  }
  add_module_folder(plugin_folder());
  add_module_folder(SCREE_PARAVIEW_MODULES);
}

Object take(PyObject* result) {
  if (result != nullptr) return Object(result);
  PyObject *type = nullptr, *error = nullptr, *trace = nullptr;
  PyErr_Fetch(&type, &error, &trace);
  PyErr_NormalizeException(&type, &error, &trace);
  const std::string message = text(error);
  for (PyObject* part : {type, error, trace}) Py_DecRef(part);
  throw std::runtime_error(message);
}

Object own_module(const std::string& name) {
  return take(PyImport_ImportModule(("scree_insitu." + name).c_str()));
}

std::string text(PyObject* object) {
  const Object string(PyObject_Str(object));
  const Object bytes(string ? PyUnicode_AsEncodedString(string.get(), "utf-8", "replace")
                            : nullptr);
  if (bytes) return PyBytes_AsString(bytes.get());
  PyErr_Clear();
  return "an error that cannot be printed";
}

Object callable(Callback& callback) {
  static PyMethodDef method{"scree", call_back, METH_VARARGS, nullptr};
  const Object capsule = take(PyCapsule_New(&callback, nullptr, nullptr));
  return take(PyCFunction_New(&method, capsule.get()));
}

}  // namespace scree::io::insitu::python
