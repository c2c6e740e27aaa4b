// The adaptor for ParaView's own Catalyst interface, vtkCPProcessor. It starts ParaView and serves
// data and a display; the package scree_insitu runs the scripts.
#include "scree/io/catalyst/paraview/python.hpp"  // before any other header

#include <vtkCPProcessor.h>
#include <vtkLogger.h>
#include <vtkPythonInterpreter.h>
#include <vtkPythonUtil.h>
#ifdef SCREE_PARAVIEW_HAS_MPI
#include <vtkMPI.h>
#endif

#include <cstdlib>
#include <cstring>
#include <optional>
#include <stdexcept>

#include "scree/io/catalyst/guards.hpp"
#include "scree/io/catalyst/paraview/datasets.hpp"
#include "scree/io/catalyst/paraview/opengl_probe.hpp"
#include "scree/io/catalyst/paraview/virtual_display.hpp"

namespace scree::io::insitu {
namespace {

using python::take;

constexpr const char* kLogListener = "scree";

class ParaViewAdaptor final : public Adaptor {
 public:
  ParaViewAdaptor() {
    if (started_once) {
      throw std::runtime_error(
          "ParaView cannot start twice in one process. Give Catalyst scripts to one run only.");
    }
    python::start();
    vetting_ = python::own_module("vetting");
    take(PyObject_CallMethod(vetting_.get(), "check_modules", nullptr));
  }

  ~ParaViewAdaptor() override {
    runner_.reset();
    vetting_.reset();
    if (!processor_) return;
    // Python holds proxies, and through them windows and communicators.
    vtkPythonInterpreter::Finalize();
    processor_->Finalize();
    processor_ = nullptr;
    vtkLogger::RemoveCallback(kLogListener);
    MPI_Comm_free(&communicator_);
  }

  void add(const std::filesystem::path& script) override {
    const python::Object file = take(PyUnicode_DecodeFSDefault(script.c_str()));
    const python::Object renders =
        take(PyObject_CallMethod(vetting_.get(), "vet_and_tell_if_renders", "O", file.get()));
    try {
      if (renders.get() == Py_True) provide_display();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(script.string() + ": " + error.what());
    }
    scripts_.push_back(script);
  }

  void start(MPI_Comm communicator, std::span<const std::string> channels) override {
    check_ranks(communicator);
    start_paraview(communicator);
    runner_ = take(PyObject_CallMethod(python::own_module("runner").get(), "Runner", "OO",
                                       python::callable(fill_).get(),
                                       python::callable(provide_display_).get()));
    for (const std::string& channel : channels) {
      take(PyObject_CallMethod(runner_.get(), "add_channel", "s", channel.c_str()));
    }
    for (const std::filesystem::path& script : scripts_) {
      take(PyObject_CallMethod(runner_.get(), "add_script", "N",
                               PyUnicode_DecodeFSDefault(script.c_str())));
    }
  }

  std::vector<ScriptFailure> execute(std::int64_t step, double time,
                                     const MeshSource& mesh) override {
    mesh_ = &mesh;
    take(PyObject_CallMethod(runner_.get(), "advance", "Ld", static_cast<long long>(step), time));
    return for_each_script("execute");
  }

  std::vector<ScriptFailure> finish() override { return for_each_script("finish"); }

 private:
  static void check_ranks([[maybe_unused]] MPI_Comm communicator) {
#ifndef SCREE_PARAVIEW_HAS_MPI
    int ranks = 0;
    MPI_Comm_size(communicator, &ranks);
    if (ranks == 1) return;
    throw std::runtime_error(
        "this ParaView was built without MPI, so its Catalyst scripts run on one rank only. Use "
        "-n 1, or build Scree with a ParaView that has MPI.");
#endif
  }

  void start_paraview(MPI_Comm communicator) {
    started_once = true;
    const SignalGuard signals;  // which ParaView's log takes over
    // Its log would repeat an error at every call. Scree reports the first.
    if (std::getenv("SCREE_CATALYST_LOG") == nullptr) {
      vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    }
    // Before ParaView's Python modules load, which log everything if they find no listener.
    vtkLogger::AddCallback(kLogListener, note_error, this, vtkLogger::VERBOSITY_ERROR);
    // A copy, so that ParaView's messages cannot be mistaken for the solver's.
    MPI_Comm_dup(communicator, &communicator_);
    processor_ = vtkSmartPointer<vtkCPProcessor>::New();
#ifdef SCREE_PARAVIEW_HAS_MPI
    vtkMPICommunicatorOpaqueComm opaque(&communicator_);
    processor_->Initialize(opaque);
#else
    processor_->Initialize();
#endif
    vtkPythonInterpreter::SetRedirectOutput(false);
    vtkPythonInterpreter::Initialize(/*initsigs=*/0);
  }

  std::vector<ScriptFailure> for_each_script(const char* method) {
    std::vector<ScriptFailure> failures(scripts_.size());
    for (int i = 0; i < std::ssize(failures); ++i) {
      first_error_.clear();
      const python::Object pair = take(PyObject_CallMethod(runner_.get(), method, "i", i));
      auto& [message, stopped] = failures[i];
      message = python::text(PyTuple_GetItem(pair.get(), 0));
      stopped = PyTuple_GetItem(pair.get(), 1) == Py_True;
      if (message.empty() && !stopped) message = first_error_;
    }
    return failures;
  }

  // ParaView's filters and writers raise nothing. They log an error and go on.
  static void note_error(void* adaptor, const vtkLogger::Message& message) {
    std::string& first = static_cast<ParaViewAdaptor*>(adaptor)->first_error_;
    if (first.empty()) first.assign(message.message, std::strcspn(message.message, "\n"));
  }

  void fill(PyObject* channel, PyObject* dataset) const {
    auto* grid = vtkPythonUtil::GetPointerFromObject(dataset, "vtkUnstructuredGrid");
    move_into(*vtkUnstructuredGrid::SafeDownCast(grid), (*mesh_)(python::text(channel)));
  }

  void provide_display() {
#ifdef SCREE_NEEDS_DISPLAY
    if (can_render_) return;
    try {
      if (!display_can_render()) {
        display_.emplace();
        if (!display_can_render()) throw std::runtime_error("Xvfb has no OpenGL 3.2");
      }
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          std::string("this script renders, but DISPLAY names no display that can, and ") +
          error.what() +
          ". Install Xvfb and Mesa (Debian: xvfb and libgl1-mesa-dri), or leave the "
          "script out.");
    }
    can_render_ = true;
#endif
  }

  static inline bool started_once = false;

  std::optional<VirtualDisplay> display_;
  bool can_render_ = false;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  vtkSmartPointer<vtkCPProcessor> processor_;
  std::vector<std::filesystem::path> scripts_;
  python::Object vetting_, runner_;
  const MeshSource* mesh_ = nullptr;  // during execute()
  std::string first_error_;

  python::Callback fill_ = [this](PyObject* arguments) {
    fill(PyTuple_GetItem(arguments, 0), PyTuple_GetItem(arguments, 1));
  };
  python::Callback provide_display_ = [this](PyObject*) { provide_display(); };
};

}  // namespace
}  // namespace scree::io::insitu

extern "C" [[gnu::visibility("default")]] scree::io::insitu::Adaptor* scree_make_adaptor_2() {
  return new scree::io::insitu::ParaViewAdaptor;
}
