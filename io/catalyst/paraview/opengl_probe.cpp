#include "scree/io/catalyst/paraview/opengl_probe.hpp"

#include <GL/glx.h>

namespace scree::io::insitu {
namespace {

bool makes_context(Display* display) {
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddressARB(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  if (create == nullptr || glXQueryExtension(display, nullptr, nullptr) == False) return false;

  const int surface[] = {GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DEPTH_SIZE, 1, None};
  int count = 0;
  GLXFBConfig* choices = glXChooseFBConfig(display, XDefaultScreen(display), surface, &count);
  if (choices == nullptr) return false;
  const int version[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 2, None};
  GLXContext context = count > 0 ? create(display, choices[0], nullptr, True, version) : nullptr;
  XFree(static_cast<void*>(choices));
  if (context == nullptr) return false;
  glXDestroyContext(display, context);
  return true;
}

}  // namespace

bool display_can_render() {
  Display* display = XOpenDisplay(nullptr);
  if (display == nullptr) return false;
  // Xlib's own handler ends the process.
  const XErrorHandler usual = XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  const bool able = makes_context(display);
  XCloseDisplay(display);
  XSetErrorHandler(usual);
  return able;
}

}  // namespace scree::io::insitu
