// Turns our exceptions into those of isolens.errors.
#include <exception>
#include <new>
#include <stdexcept>

#include "base/setting_error.h"
#include "gui/session/edit_queue.h"
#include "gui/viewer_options.h"
#include "kernels/error.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"

namespace isolens::python {
namespace {

void raise_as(const char* name, std::string_view message) {
  const nb::object type = nb::module_::import_("isolens.errors").attr(name);
  PyErr_SetObject(type.ptr(), to_python(in_keywords(message)).ptr());
}

const char* name_for(ExitCode code) {
  if (code == ExitCode::wrong_usage) return "UsageError";
  if (code == ExitCode::bad_input) return "InputError";
  return code == ExitCode::cannot_write ? "OutputError" : "BackendError";
}

}  // namespace

void bind_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise_as(name_for(error.exit_code()), error.what());
    } catch (const kernels::OutOfMemory& error) {
      raise_as("OutOfMemoryError", error.what());
    } catch (const std::bad_alloc&) {
      raise_as("OutOfMemoryError", "out of memory");
    } catch (const kernels::BackendError& error) {
      raise_as("BackendError", error.what());
    } catch (const std::invalid_argument& error) {
      raise_as("UsageError", error.what());
    } catch (const gui::NoDisplay& error) {
      raise_as("WindowError",
               std::string("cannot open a window: ") + error.what() + ". isolens.render needs none");
    } catch (const gui::WindowClosed& error) {
      raise_as("WindowError", error.what());
    }
  });
}

}  // namespace isolens::python
