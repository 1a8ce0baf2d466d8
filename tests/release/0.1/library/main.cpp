// A user's program, written against the library that release 0.1 installed. It must go on building as it is.
// usage: library_user cpu|cuda [RESULTS]
// It prints its results, or compares them with a file of them. It exits with 4 when there is no GPU.
#include <string_view>

#include "gradients.h"

int main(int count, char** words) {
  using namespace user;
  if (count < 2) return 2;
  std::unique_ptr<Backend> backend;
  try {
    backend = std::string_view(words[1]) == "cuda" ? make_cuda_backend() : make_cpu_backend();
  } catch (const BackendError& error) {
    std::printf("skipped: %s\n", error.what());
    return 4;
  }

  Results results;
  use_backend(*backend, results);
  use_extraction(*backend, results);
  const Subject subject(*backend);
  use_rasterizers(*backend, subject, results);
  use_pictures(*backend, subject, results);
  use_gradients(*backend, subject, results);
  use_defaults(results);
  if (count > 2) return results.match(words[2]) ? 0 : 1;
  results.print();
  return 0;
}
