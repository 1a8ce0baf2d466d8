#include "cli/program.h"

#include <tbb/global_control.h>

#include <exception>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/os/interrupts.h"
#include "base/os/signals.h"
#include "base/os/terminal.h"
#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "io/formats/dicom/parse/parser.h"
#include "kernels/threads.h"

namespace isolens::cli {
namespace {

void run(const std::vector<std::string>& words) {
  const std::optional<Arguments> arguments = parse_arguments(words);
  if (!arguments) return;
  // Loading and writing use threads too, not only the CPU back end.
  std::optional<tbb::global_control> thread_limit;
  if (arguments->backend.threads > 0 && kernels::may_use_threads()) {
    thread_limit.emplace(tbb::global_control::max_allowed_parallelism, arguments->backend.threads);
  }
  arguments->command->run(*arguments);
}

int fail(ExitCode exit_code, const char* message) {
  if (!os::show_without_terminal(message)) print_note(message);
  return static_cast<int>(exit_code);
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  os::prepare_terminal();
  os::ignore_file_size_signal();
  os::tidy_up_on_interrupt();
  skip_dcmtk_dictionary_files();
  try {
    run(words);
    return static_cast<int>(ExitCode::success);
  } catch (const Error& error) {
    return fail(error.exit_code(), error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::backend_unavailable, "out of memory");
  } catch (const std::exception& error) {
    // kernels::BackendError, or the system refusing something else that the work needs, such as a thread.
    return fail(ExitCode::backend_unavailable, error.what());
  }
}

}  // namespace isolens::cli
