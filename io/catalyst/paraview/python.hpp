// The embedded Python, as far as the adaptor needs it.
#pragma once

#include <vtkPython.h>  // before any other header

#include <functional>
#include <memory>
#include <string>

namespace scree::io::insitu::python {

struct Release {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};
using Object = std::unique_ptr<PyObject, Release>;

// Starts the Python that ParaView was built for, whichever is first on the path.
void start();

// Takes a new reference from Python's API. For none, it throws Python's error as a runtime_error.
Object take(PyObject* result);

// A module of the package scree_insitu, which lies beside the plug-in.
Object own_module(const std::string& name);

std::string text(PyObject* object);

// Takes a tuple of arguments. What it throws, Python raises as a RuntimeError.
using Callback = std::function<void(PyObject* arguments)>;
// The callback must outlive the result.
Object callable(Callback& callback);

}  // namespace scree::io::insitu::python
