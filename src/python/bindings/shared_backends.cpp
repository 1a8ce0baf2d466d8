#include "python/bindings/shared_backends.h"

#include <tuple>

#include "app/backend_flags.h"

namespace isolens::python {
namespace {

struct OpenBackends {
  std::mutex mutex;
  std::map<std::tuple<BackendChoice::Kind, int, size_t, std::optional<int>>, SharedBackend> by_choice;
  std::map<int, std::shared_ptr<kernels::Backend>> downloaders;
};

/// They are never freed, since CUDA may have shut down before static objects are destroyed.
OpenBackends*& open_backends() {
  static auto* all = new OpenBackends;
  return all;
}

}  // namespace

BackendChoice parse_backend_flags(const BackendFlags& flags) {
  BackendChoice choice;
  for (const auto& [name, text] : flags) app::set_backend_flag(choice, name, text);
  return choice;
}

SharedBackend& shared_backend(const BackendChoice& choice) {
  OpenBackends& all = *open_backends();
  const std::scoped_lock lock(all.mutex);
  SharedBackend& shared = all.by_choice[{choice.kind, choice.threads, choice.memory_limit, choice.device}];
  if (!shared.backend) shared.backend = open_backend(choice).backend;
  return shared;
}

std::shared_ptr<kernels::Backend> downloader_for(int device) {
  OpenBackends& all = *open_backends();
  const std::scoped_lock lock(all.mutex);
  std::shared_ptr<kernels::Backend>& downloader = all.downloaders[device];
  if (!downloader) downloader = kernels::make_cuda_backend_on(device);
  return downloader;
}

void forget_backends() { open_backends() = new OpenBackends; }

}  // namespace isolens::python
