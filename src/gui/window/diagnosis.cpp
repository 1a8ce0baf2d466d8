#include "gui/window/diagnosis.h"

#include <glad/glad.h>

#if ISOLENS_GUI_CUDA
#include <cuda_runtime_api.h>
#endif

#include "gui/state/preferences.h"
#include "gui/window/presenters/presenter.h"
#include "gui/window/window.h"

namespace isolens::gui {
namespace {

std::string gl_text(GLenum name) {
  const GLubyte* const text = glGetString(name);
  return text == nullptr ? "unknown" : reinterpret_cast<const char*>(text);
}

}  // namespace

DisplayDiagnosis diagnose_display(const kernels::Backend* cuda) {
  DisplayDiagnosis diagnosis;
  try {
    Desktop desktop;
    const Window window(desktop, Preferences({}));
    diagnosis.device = gl_text(GL_RENDERER);
    diagnosis.version = gl_text(GL_VERSION);
    if (cuda == nullptr) {
      diagnosis.why_no_interop = "it needs the CUDA back end";
    } else {
      make_presenter(PresentPath::interop, *cuda);
    }
  } catch (const NoDisplay& error) {
    diagnosis.why_no_window = error.what();
    diagnosis.why_no_interop = "it needs a window";
  } catch (const kernels::BackendError& error) {
    diagnosis.why_no_interop = error.what();
  }
  return diagnosis;
}

std::string cuda_version_of_driver() {
#if ISOLENS_GUI_CUDA
  if (int version = 0; cudaDriverGetVersion(&version) == cudaSuccess && version > 0) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  }
#endif
  return {};
}

}  // namespace isolens::gui
